/**
 * The words of Retrace's own sentences and of common error messages. A masked report shows no others, so a word that is
 * missing here costs some clarity and leaks nothing. Leave out what people name things after: web, shop, billing, prod.
 */

/** In lower case. Plurals and the forms of a verb follow from the stem. */
export const WORDS = `
  abandon able abnormal abort about above abridge absent absolute accept access accessdenied accessible accesskeyid
  accessor accident accidental accord account accumulating accurate ack acknowledge acl acme acquire across act action
  active activity actual adapter add additional addr address adjust admin administrators admission
  admissionregistration admit adopt advance advertise advice affect affinity afresh after afterwards again against age
  agent aggregated aggregator ago agree ahead aks alarm alert alertmanager algorithm alias align alike alive all
  allocatable allocated allocation allotted allow almost alone along alpha alphanumeric already also alter alternative
  although altname always am amazonaws ambiguous amd64 among amount an analysis ancestor and annotate annotation
  anonymous another answer any anymore anyone anything anyway anywhere apart api apidiscovery apierrors apiextensions
  apimachinery apiregistration apiserver apiservice appear append applicable application apply appropriate approval
  approve apps apr april arch architecture are aren argo argocd argoproj args argument arithmetic arm64 arn around
  array arrive artifact as aside ask aso assert assertion assign assignment associated association assume async at
  attach attachdetach attachment attack attempt attention attribute audience audit aug august auth authenticate
  authentication authfailure author authority authorization authorized auto automated automatic automatically
  automount autorest autoscaler autoscaling availability available avoid await awaiting awaits awake aware away aws
  awssdk azure azurerm back background backlog backoff backtrace backup bad balancer bare barrier base base64 baseline
  basename basic batch be bearer became because become been before began begin behave behavior behaviour behind being
  believe belong below beside best beta better between beyond big bin binary bind binder bindings bit bitnami blame
  blank blanket blob block body bookmark bool boolean boot bootstrap both botocore bottom bound boundary box br branch
  break bring broad broadcast broken brokers bucket budget buffer bug build builder built builtin bulk bump bundle
  burst busy but by bytes ca cache cacher cainjector calculate call callback caller calm came can cancel
  canceledandsupersededduetoanotheroperation candidate cannot cap capabilities capable capacity capture care carried
  carries cascade case catalog catch caught cause caution cd cease ceph cert certain certificate certification
  certwatcher cgroup chain challenge chan chance change changebatch channel char character charset chart check
  checkpoint checksum child children chmod choice choose chose chosen chown chunk cidr cilium cipher circuit circular
  claim class classcast clean cleanup clear client clientset clienttokenid clock clone close cloud cluster cm cmctl
  cmd cni cnrm code cold collect collection collector collide collision column com combination combine come comma
  command comment commit common communicate compact compare comparison compatible compile complain complet complete
  completion compliant component composes composite compress compute concern conclude concurrent cond condition
  conditional conditionnotmet config configmap configuration configure confirm conflict conform connect connection
  connector consecutive consensus consider consist consistent console const constant constraint construct consume
  consumer contact contain container containerd content contested context continuation continue contrary control
  controller convention converged conversion convert cookie cooldown coordination copy core coreos correct correlation
  corrupt cost could couldn count counter counterpart course cover cpu cr crash crashloop crd create creation
  credential cri crit criteria critical cron cronjob cross crossplane crt cs csi csr ctrl ctx culprit current cursor
  custom customize customresourcedefinitions cut cycle daemon daemonset dangling data database date day dead deadline
  deadlock deal deallocate debug dec december decide decision declare decline decode decrease decrypt deep default
  defer define definite definition defragment degrade delay delegate delete deletion deliver delta demand denial deny
  depend dependency dependent deploy deployment deprecat deprecate deprovisioning depth dereference deregister derive
  desc descendants describe description deserialize design desired despite destination destroy destructive detach
  detail detect determine deviate device diagnosis dial dict did didn died dies diff differ difference different
  digest digits dir direct directory dirty disable disagree disallowed disappear disarm discard disconnect discover
  discovery disk dispatch display disposition disrupt disruption dist distinct distinguish distribution div divide dns
  do doc docker dockerconfigjson doctype document documentation does doesn doesnotexist doing domain don done double
  doubt down download drain drift driver drop dry ds dsn due dummy dump duplicate durable duration during dynamic
  dynamically eacces each eai earlier early easy ec2 econnaborted econnrefused econnreset ecosystem ed edit effect
  effective effort ehostunreach eight either eks elapse elasticsearch elect election eleven eligible else elsewhere
  embed emerg emit empty emptydir en enable encode encounter encrypt encryption end endpoint endpointslices enforce
  engine enoent enospc enotfound enough enqueue ensure enter entire entity entry enum env environment envvar eof eperm
  ephemeral epipe eproto equal equivalent er erase err errno error errorcode escalate escalation especially essential
  establish estimate etag etc etcd etcdserver etimedout evaluate even event eventual ever every everyone everything
  evict eviction evidence evident exact example exc exceed except exception exclude exclusive exec executable execute
  execution exempt exemption exhaust exist existence existent exit expand expansion expect experimental expiration
  expire expiry explain explanation explicit exponential export expose expression extend extension extent external
  extra extract face facets fact factory fail failover failure faint fair fall fallback false familiar family far fast
  faster fatal fault feature feb february federated fell fetch few fewer field fight figure file filesystem fill
  filter final finalization finalize finalizer find fine fingerprint finish fire firewall first fit five fix flag flap
  flat flight float float32 float64 flow flowcontrol flowschemas flush flux fluxcd fold folder follow follower for
  forbidden force foreground forever forget fork format former forming forward found four fourth fqdn fraction
  fragment frame free freeze frequent fresh fri from front frozen fulfil fulfill full fully func function further
  future gain gap garbage gate gated gatekeeper gateway gather gave gce gcp gcs general generate generation generic
  genuine get ghcr gi git github give given gke global gloo gmt go goaway goes goexit going golang gone good google
  googleapi goroutine got gpu grace graceful gradual grant greater grep ground group groupversion grow grows grpc
  gserviceaccount guarantee guard guess guide gzip habit had half halted hand handle handler handshake hang happen
  hard harder harmless has hash hashicorp hasn have haven he head header headless heal health healthcheck healthy
  healthz hear heard heartbeat heavy held helm helmignore helmreleases help hence here hex hibernated hidden hide high
  higher him hint histogram history hit hold holder honour hook hope horizontal host hostedzone hostname hostpath hot
  hour how however hpa hr href html http http2 huge hugepages human hung hyper hyphens iam id idea idempotent
  identical identifier identify identity idle if ignore illegal image imds immediate immutable impersonate imply
  import impossible improper improve in inactive inbound incident include inclusive incoming incompatible incomplete
  inconsistent incorrect increase increment indeed indefinite independent index indicate individual infer infinite
  info inform information informer infrastructure ingress inherit init initialise initialize initially initiate inject
  inline inner innermost inprogress input insecure insert inside inspect install installation installer instance
  instant instantiate instead instruction insufficient int int32 int64 int8 integer integrity intend intent intercept
  interest interface intermediates intermittent internal interpret interrupt interval intervention into introduce
  invalid invalidated investigate invoke involve io ip ipc ipv ipv4 ipv6 irrelevant is isn isolate issuance issue
  issuer istio istiod it item items iterate iteration its itself jan january java jitter job join js json jsonmapping
  jsonpatch jsonpath judge judgement jul july jun june just jwt k3s k8s kafka karpenter keda keen keep kept key ki
  kibana kill kind klog kms knew know known knownhosts kopf kops kt kube kubeadm kubebuilder kubeconfig kubectl
  kubelet kubernetes kubevirt kustomization kustomize kv kwargs kyverno label lack lag land lang lapse large larger
  last late latency later latest latin latter launch layer lazy lead leader leaderelection leadership leak learn lease
  least leave left leftover legacy legal length lengthen less let letters level lib license lie life lifecycle
  lifetime lift light like limit limitation limiter limitranges line linger link linkerd linux list listandwatch
  listen listener lister literal little live liveness livez ll load loadbalancers loader local locale localhost locate
  location lock log logger login logr long longer longest look lookaround lookup loop loopywriter lose loss lost lot
  loud low lower lowercase ls lvl machine made main maintenance major majority make makeslice malformed manage
  management manager mandatory manifest manual many map mar march mark marker marshal mask master match matter max
  maximum may maybe me mean meant meanwhile measure mechanism media meet member memory mention mere merge message met
  meta metadata method metric mi microsoft middle middleware might migratable migrate migration millisecond mind
  minimal minimum minor minute mirror misbehaving misbound misconfigured mismatch miss misspelling misspelt mistake
  mistaken mix mkdir mod mode modification modify module moment mon monitor month more most mount move ms msg much
  multi multiple must mutate mutation mute mutually my name nameserver namespace nan narrow near necessary need
  negative negotiate neither nest net network never nevertheless new newer newest next nil nine no nobody
  noclassdeffound node nodeclaims nodeport noise non none nonexistent nonzero nor normal nospace nosuch nosuchelement
  nosuchmethod not notable note notfound nothing notice notification notify notimplemented notraffic notready
  notrequired nov november now nowhere ns nudge null nullpointer number numeric nvidia oauth oauth2 obj object
  objectmeta observe obsolete obtain obvious occasional occur occurrence oci oct october odd of off offer offline
  offset often oidc ok old older omit omitempty on once one ongoing online only onto oom op opaque open openapi
  openshift operation operator oppose opposite opt optimistic option optional or order ordinal ordinary org
  organization origin original orphan os other otherwise our out outage outbound outcome outdated outer outgoing
  outlast outlive outofmemory output outranks outside outstanding over overall overconstrained overdue overflow
  overhead overlap overload override oversized overwrite owe own ownedbyyou owner ownerref ownerrules ownership
  package packets pad page pair panic panicked parallel parallelism param parameter parent parse part partial
  particular partition party pass passive passphrase password past patch patchoptions path pattern pause payload pc
  pdb peak peer peerunverifiedexception pem pend people per percent percentage perform perhaps perimeter period
  periodic permanent permission permit persist persistent person phase physical pi pick pid piece pin ping pipe
  pipeline pkg pkix place placeholder plain plan plane please plenty plugin plural plus pod podsecurity podspec point
  pointer policy poll pool poor populate port pos position positive possible post postpone potential practice pre
  precede precedence precise precondition predicate preempt preemption prefer prefix preflight premature prepare
  presence present preserve press pressure presume pretty prevent prevention previous primary principal print printf
  prior priority private privilege probable probably probe problem procedure proceed process produce profile program
  progress project prometheus promise promote prompt proof propagate propagation proper property propose protect
  protection protocol prove provide provider provision provisioner proxy prune public publickey publish pull pure
  purge purpose push pushsecrets put pv pvc pwd python qps qualify quantity query question queue quick quiet quit
  quite quorum quota quote race raise ran random range rare rate ratelimited rather ratio raw rbac re reach reachable
  react read reader readiness ready readyz real reapply reason reboot rebuild receive receiver recent recheck reclaim
  recognise recognize recommend reconcile reconciler reconciliation reconnect record recover recoverable recovery
  recreat recreate recur recursion recursive redacted redirect reduce redundant ref refer reference refetch reflect
  reflector refresh refusal refuse regard regardless regenerate regex region register registration registry regressed
  regression regular reinstall reissue reject relapse relate relation relationship relative relax release relevant
  reliable reload rely remain remainder remark remedy remember remind remote removals remove rename render renew
  renewal reopen repair repeat replace replacement replay replica replicaset replicate replication reply repo report
  repository represent reproduce request requeue require requirement rescale reschedule resemble reserve reset reside
  resize resolution resolve resolver resource respect respond response responsible rest restart restated restates
  restore restrict result resume resync retain retention retire retrace retrieve retry return reuse reveal reverse
  revert review revision revoke rewrite rfc rfc3339 ride right rise risk rm role rolebindings roleref roll rollback
  rollout room root rotate rotation rough round route routine row rpc rs rule run runasnonroot runbook runc runtime
  runtimeclass runtimeerror rust s3 sa safe safeguard said same sample sandbox sat satisfy saturate save saw say scale
  scaledtozero scan scc scenario schedule scheduler schema scheme scope scopelocked scrape scratch script sdk seal
  search seccomp second secret secretstore section secure security see seek seem seen segment segmentation select
  selection selector self semantic send sendinitialevents sense sensitive sent sentence sep separate september
  sequence serial serialize series serve server service serviceoperator session set setlogger settings settle setup
  seven several severe severity sh sha sha1 sha256 shape share sharp she shell shift ship short shorten shorter should
  shouldn show shown shrink shut shutdown sibling side sidecar sight sigkill sign signal signature significant sigs
  sigsegv sigterm silence silent similar simple simply simultaneous since single singular sit situation six size skip
  skunotavailable sleep slice slight slot slow slower small smaller smooth snap snapshot snippet so socket socks soft
  sole solve solver some someone something sometimes somewhere soon sort source sp space spare spawn speak spec
  special specific specifications specify speed spelling spend spent spike split spot spread sql src ss ssh ssl stable
  stack stacktrace stage stake stale stalled stalls stamp stand standard standby start startup starved state stateful
  statefulset statement static stats status stay stderr stdin stdout steady step stick still stockout stole stood stop
  storage storageclass storageerror storagemigration store straight strange strategic strategicpatch strategy stray
  stream stretch strict strictest strimzi string stringify strip strong struct structure sts stub stuck style sub
  subdomain subject subjectaccessreviews submit subnet subnetisfull subresource subscription subsequent subset
  substitute substitution succeed success successful such sudden sufficient suffix suggest suit suitable sum summarise
  summary sun supersede superuser supply support suppose suppress sure surface surplus surround survive suspect
  suspend suspension suspicious svc swap switch symbol symlinks symptom sync synchronize syntax system table tag tail
  taint take taken tally target targetgroups task tcp tear teardown tell template temporarily temporary ten tend term
  terminal terminate termination terraform tested testing text tfstate than thank that the their them themselves then
  there therefore these they thing think third this those though thought thousand thread three threshold threw
  throttle through throughout throw thrown thu ti tick tie tier tight till time timeline timeout timer timestamp
  timezone tiny title tls tmp to today together token tokenreviews told tolerate toleration too took tool toolkit top
  topic topology total touch toward trace traceback track traffic transaction transfer transform transient transition
  translate transport trap travel treat tree trial tried tries trigger trim trip trouble true truncate trust truth try
  ts ttl tty tue tune tunnel tuple turn twelve twenty twice two type typemeta typeof typical typo udp uid uint uint32
  uint64 ultimate unable unaffected unauthenticated unauthorized unavailable unbound unboundlocal uncaught uncertain
  unchanged unchecked unclear unconfirmed undefined under underlying understand understood undo undone unexpected
  unexplained unfinished unfortunately unhandled unhealthy unimplemented uninstall unique unit unix unknown
  unknowntopic unless unlike unlimited unlinkat unlisted unlock unmanaged unmarshal unmet unmuted unnecessary unpack
  unparseable unprocessable unprotected unproven unreachable unread unreadable unready unrecognized unrecoverable
  unregister unrelated unresolved unrestricted unsafe unsatisfied unschedulable unset unspecified unstable
  unstructured unsuccessful unsupported unsure untag untargeted until untolerated untouched untrusted unused unusual
  unwell unwrap up upbound update upgrade upload upon upper uppercase upsert upstream ures urge urgent uri url us
  usable usage use used useful useless user username using usr usual utc utf utf8 util utilization uuid vain valid
  validate validation validity value valueerror vanish var variable variant various vary vault ve velero vendor verb
  verbose verdict verification verify version versus very via victim view viewer violate violation virtual visible
  visit vmi void volatile volume volunteer vpc vpn vs vulnerability wait wakes walk want warm warn warnings was wasn
  waste watch watcher watchlist way we weak webhook wed week weight well went were weren what whatever when whenever
  where whereas wherever whether which whichever while who whoever whole whom whose why wide widen width wildcard will
  window wipe wire wish with withdraw within without witness won word work workers workflow workload workqueue world
  worry worse worst worth would wouldn wrap wrapper write writer written wrn wrong wrote wss x509 xargs xml yaml year
  yes yesterday yet you young your yourself zap zero zerodivision zone`;

/** Joining words with dashes is how names are made, so each such term is listed whole. */
export const DASHED_TERMS = `
  accept-encoding access-token admission-denied all-containers all-namespaces already-exists api-group api-missing
  api-resources api-server apply-patch argo-cd array-as-merge as-groups as-uid as-user-extra assumed-role audit-id
  auth-provider auto-discover back-off bad-patch bad-request built-in cache-control can-i cause-gone caused-by
  cert-manager certificate-authority-data check-and-set clean-up clear-lease client-certificate
  client-certificate-data client-go client-key client-key-data client-node client-side cloud-controller-manager
  cluster-admin cluster-api cluster-autoscaler cluster-level cluster-scoped cluster-wide cnrm-system config-connector
  content-encoding content-length content-type control-plane controller-manager controller-runtime crash-loop
  cross-namespace csi-snapshots current-context current-replicas custom-columns default-scheduler deletion-blocked
  deletion-policy dependency-missing detach-on-delete do-not-disrupt domain-qualified dry-run envoy-sidecar
  ephemeral-storage error-field external-create-pending external-denied external-dns external-name external-secrets
  field-manager field-selector flux-client-side-apply follow-up force-conflicts force-sync force-unlock
  first-consumer garbage-collector go-logr half-open horizontal-pod-autoscaler hot-loop id-token ignore-not-found immutable-field
  impersonate-extra impersonate-group impersonate-uid impersonate-user in-cluster in-use init-stuck insecure-skip-tls-verify
  invalid-spec is-default-class istio-proxy job-failed json-patch k8s-app kube-api-burst kube-api-qps kube-apiserver
  kube-context kube-controller-manager kube-node-lease kube-rbac-proxy kube-root-ca kube-scheduler kube-system
  last-applied-configuration leader-election leadership-lost lease-held left-over limit-range linkerd-proxy
  logged-event long-running look-alike lower-case ls-remote managed-by management-conflict-prevention-policy max-size
  media-type merge-patch metrics-server missing-version moved-on namespace-id namespace-scoped namespace-terminating
  namespace-wide no-cache no-endpoints no-headers no-op no-service no-status node-selectors non-empty non-existent
  non-fast-forward non-nil non-root non-zero not-found not-found-on-update not-ready not-reconciled not-served
  object-as-json-patch
  one-off other-cluster out-of-date owner-reference ownership-conflict part-of pending-install pending-rollback
  pending-upgrade persistentvolume-binder pod-security pod-template-hash post-install post-upgrade pre-delete
  pre-install pre-upgrade probe-failed prom-to-sd prometheus-adapter proxy-url pv-protection pvc-protection
  quota-exceeded rate-limited rate-limiting rbac-manager re-create re-created re-creating re-queuing re-read re-reads
  re-run read-modify-write read-only read-write reconcile-policy reconcile-requested-at release-name release-namespace
  resource-quota resources-finalizer retry-after root-cause ruled-out same-resource sealed-secrets self-signed
  server-error server-side service-name set-aside set-cluster short-lived show-managed-fields signed-in start-up
  storage-provisioner strategic-merge-patch strip-finalizer sub-resource sync-options third-party time-out
  tls-server-name too-large top-level tracking-id up-to-date user-agent utf-8 vault-secrets watch-expired
  write-fight
  webhook-unreachable well-known x-k8s
  kube-retrace`;

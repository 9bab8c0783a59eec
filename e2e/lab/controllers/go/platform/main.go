// Platform is a small operator on controller-runtime, which does its logging, retrying, caching and leader election.
package main

import (
	"errors"
	"flag"
	"os"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	v1 "example.com/lab/platform/v1"
)

var (
	lease       = flag.String("lease", "", "the name of the Lease to lead by; without one, it does not elect a leader")
	selector    = flag.String("selector", "", "reconcile only the objects with these labels")
	webhookHost = flag.String("webhook-host", "", "serve the webhook on this address, and reconcile nothing")
	fixed       = flag.Bool("fixed", false, "behave as a build in which every bug is mended")
)

func main() {
	var logging zap.Options
	logging.BindFlags(flag.CommandLine)
	flag.Parse()
	ctrl.SetLogger(zap.New(zap.UseFlagOptions(&logging)))
	v1.AddToScheme(scheme.Scheme)

	newManager := newControllerManager
	if *webhookHost != "" {
		newManager = newWebhookManager
	}
	log := ctrl.Log.WithName("setup")
	manager, err := newManager()
	if err != nil {
		log.Error(err, "unable to start manager")
		os.Exit(1)
	}
	log.Info("starting manager")
	if err := manager.Start(ctrl.SetupSignalHandler()); err != nil {
		log.Error(err, "problem running manager")
		os.Exit(1)
	}
}

func newControllerManager() (ctrl.Manager, error) {
	mine, err := labels.Parse(*selector)
	if err != nil {
		return nil, err
	}
	manager, err := ctrl.NewManager(ctrl.GetConfigOrDie(), ctrl.Options{
		LeaderElection:   *lease != "",
		LeaderElectionID: *lease,
		Metrics:          metrics.Options{BindAddress: "0"},
		Cache: cache.Options{ByObject: map[client.Object]cache.ByObject{
			&v1.WebApp{}:      {Label: mine},
			&v1.Certificate{}: {Label: mine},
		}},
		// A cache would need the right to list these in every namespace.
		Client: client.Options{Cache: &client.CacheOptions{
			DisableFor: []client.Object{&corev1.Secret{}, &appsv1.Deployment{}},
		}},
	})
	if err != nil {
		return nil, err
	}

	api := manager.GetClient()
	status := statusReporter{api, manager.GetEventRecorder("platform-operator")}
	webApps := &webAppReconciler{api, status, os.Getenv("POD_NAMESPACE"), map[client.ObjectKey]*corev1.ConfigMap{}}
	edited := predicate.Or[client.Object](predicate.GenerationChangedPredicate{}, predicate.AnnotationChangedPredicate{})
	unfiltered := predicate.NewPredicateFuncs(func(app client.Object) bool {
		return hasBug(app.(*v1.WebApp), timestampInStatus)
	})
	return manager, errors.Join(
		ctrl.NewControllerManagedBy(manager).For(&v1.WebApp{}).WithEventFilter(predicate.Or(edited, unfiltered)).
			Complete(reconcile.AsReconciler(api, webApps)),
		ctrl.NewControllerManagedBy(manager).For(&v1.Certificate{}).WithEventFilter(edited).
			Complete(reconcile.AsReconciler(api, &certificateReconciler{api, status})),
	)
}

func newWebhookManager() (ctrl.Manager, error) {
	manager, err := ctrl.NewManager(ctrl.GetConfigOrDie(), ctrl.Options{
		Metrics:       metrics.Options{BindAddress: "0"},
		WebhookServer: webhook.NewServer(webhook.Options{Host: *webhookHost, CertDir: "/certificate"}),
	})
	if err != nil {
		return nil, err
	}
	return manager, ctrl.NewWebhookManagedBy(manager, &v1.WebApp{}).WithValidator(webAppValidator{}).Complete()
}

// Package v1 has the kinds of platform.example.com.
package v1

import (
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// AddToScheme registers the kinds.
func AddToScheme(scheme *runtime.Scheme) {
	version := schema.GroupVersion{Group: "platform.example.com", Version: "v1"}
	scheme.AddKnownTypes(version, &WebApp{}, &WebAppList{}, &Certificate{}, &CertificateList{})
	metav1.AddToGroupVersion(scheme, version)
}

// Status is the same for both kinds.
type Status struct {
	ObservedGeneration int64              `json:"observedGeneration,omitempty"`
	Conditions         []metav1.Condition `json:"conditions,omitempty"`
	LastReconciled     string             `json:"lastReconciled,omitempty"`
}

// A WebApp gets a ConfigMap with its settings.
type WebApp struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              WebAppSpec `json:"spec"`
	Status            Status     `json:"status,omitzero"`
}

type WebAppSpec struct {
	Settings map[string]string `json:"settings,omitempty"`
	// TLSSecret must exist before anything else is done.
	TLSSecret string `json:"tlsSecret,omitempty"`
	// Deployment is told of each change.
	Deployment string `json:"deployment,omitempty"`
	// Hostname is claimed in the operator's namespace, and released by a finalizer.
	Hostname string `json:"hostname,omitempty"`
	// Bug switches on a mistake that real controllers make.
	Bug string `json:"bug,omitempty"`
}

type WebAppList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []WebApp `json:"items"`
}

// A Certificate fills a Secret from its issuer's ConfigMap, so that other objects can wait on it.
type Certificate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              CertificateSpec `json:"spec"`
	Status            Status          `json:"status,omitzero"`
}

type CertificateSpec struct {
	Issuer     string `json:"issuer"`
	SecretName string `json:"secretName"`
}

type CertificateList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Certificate `json:"items"`
}

func (in *WebApp) DeepCopyObject() runtime.Object {
	out := *in
	out.ObjectMeta = *in.ObjectMeta.DeepCopy()
	out.Spec.Settings = maps.Clone(in.Spec.Settings)
	out.Status.Conditions = slices.Clone(in.Status.Conditions)
	return &out
}

func (in *WebAppList) DeepCopyObject() runtime.Object {
	out := &WebAppList{TypeMeta: in.TypeMeta, ListMeta: *in.ListMeta.DeepCopy()}
	for _, item := range in.Items {
		out.Items = append(out.Items, *item.DeepCopyObject().(*WebApp))
	}
	return out
}

func (in *Certificate) DeepCopyObject() runtime.Object {
	out := *in
	out.ObjectMeta = *in.ObjectMeta.DeepCopy()
	out.Status.Conditions = slices.Clone(in.Status.Conditions)
	return &out
}

func (in *CertificateList) DeepCopyObject() runtime.Object {
	out := &CertificateList{TypeMeta: in.TypeMeta, ListMeta: *in.ListMeta.DeepCopy()}
	for _, item := range in.Items {
		out.Items = append(out.Items, *item.DeepCopyObject().(*Certificate))
	}
	return out
}

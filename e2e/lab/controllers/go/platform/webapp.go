package main

import (
	"context"
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	v1 "example.com/lab/platform/v1"
)

const hostnameFinalizer = "platform.example.com/release-hostname"

type webAppReconciler struct {
	client.Client
	status statusReporter
	// home is the operator's namespace, where each claimed hostname is a ConfigMap.
	home string
	// stale holds what the stale-cache bug never reads again.
	stale map[client.ObjectKey]*corev1.ConfigMap
}

func (r *webAppReconciler) Reconcile(ctx context.Context, app *v1.WebApp) (ctrl.Result, error) {
	if !app.DeletionTimestamp.IsZero() {
		return ctrl.Result{}, r.releaseHostname(ctx, app)
	}
	ctrl.LoggerFrom(ctx).Info("Reconciling WebApp", "generation", app.Generation)
	if hasBug(app, timestampInStatus) {
		if err := r.stamp(ctx, app); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{}, r.status.report(ctx, app, &app.Status, r.apply(ctx, app))
}

// stamp changes the status each time, and so wakes the controller for the next.
func (r *webAppReconciler) stamp(ctx context.Context, app *v1.WebApp) error {
	// This stands for real work, and keeps the loop from taking a whole core.
	time.Sleep(100 * time.Millisecond)
	patch := client.MergeFrom(app.DeepCopyObject().(client.Object))
	app.Status.LastReconciled = time.Now().UTC().Format(time.RFC3339Nano)
	return client.IgnoreNotFound(r.Status().Patch(ctx, app, patch))
}

func (r *webAppReconciler) apply(ctx context.Context, app *v1.WebApp) error {
	if app.Spec.Hostname != "" {
		if err := r.claimHostname(ctx, app); err != nil {
			return fmt.Errorf("failed to claim the hostname: %w", err)
		}
	}
	if name := app.Spec.TLSSecret; name != "" {
		if err := r.Get(ctx, client.ObjectKey{Namespace: app.Namespace, Name: name}, &corev1.Secret{}); err != nil {
			return fmt.Errorf("failed to load the TLS certificate: %w", err)
		}
	}
	if err := r.writeSettings(ctx, app); err != nil {
		return fmt.Errorf("failed to write the settings: %w", err)
	}
	if app.Spec.Deployment != "" {
		if err := r.annotateDeployment(ctx, app); err != nil {
			return fmt.Errorf("failed to patch Deployment: %w", err)
		}
	}
	return nil
}

func (r *webAppReconciler) claimHostname(ctx context.Context, app *v1.WebApp) error {
	if controllerutil.AddFinalizer(app, hostnameFinalizer) {
		if err := r.Update(ctx, app); err != nil {
			return err
		}
	}
	return client.IgnoreAlreadyExists(r.Create(ctx, configMap(r.home, app.Spec.Hostname)))
}

func (r *webAppReconciler) releaseHostname(ctx context.Context, app *v1.WebApp) error {
	if !controllerutil.RemoveFinalizer(app, hostnameFinalizer) {
		return nil
	}
	if err := r.Delete(ctx, configMap(r.home, app.Spec.Hostname)); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("failed to release the hostname: %w", err)
	}
	return client.IgnoreNotFound(r.Update(ctx, app))
}

func (r *webAppReconciler) writeSettings(ctx context.Context, app *v1.WebApp) error {
	settings := configMap(app.Namespace, app.Name+"-settings")
	key := client.ObjectKeyFromObject(settings)
	if copied, ok := r.stale[key]; ok && hasBug(app, staleCache) {
		copied.Data = app.Spec.Settings
		return r.Update(ctx, copied)
	}
	if hasBug(app, nilMap) {
		settings.Data["owner"] = app.Name
	}
	if hasBug(app, updateBeforeCreate) {
		if err := r.Update(ctx, settings); err != nil {
			return fmt.Errorf("failed to update ConfigMap: %w", err)
		}
	}
	_, err := controllerutil.CreateOrPatch(ctx, r.Client, settings, func() error {
		settings.Data = app.Spec.Settings
		return nil
	})
	if err == nil {
		r.stale[key] = settings
	}
	return err
}

func (r *webAppReconciler) annotateDeployment(ctx context.Context, app *v1.WebApp) error {
	annotations := fmt.Sprintf(`{"platform.example.com/generation":"%d"}`, app.Generation)
	body := `{"metadata":{"annotations":%s}}`
	if hasBug(app, jsonPatchAsMerge) {
		body = `[{"op":"add","path":"/metadata/annotations","value":%s}]`
	}
	deployment := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: app.Namespace, Name: app.Spec.Deployment}}
	return r.Patch(ctx, deployment, client.RawPatch(types.StrategicMergePatchType, fmt.Appendf(nil, body, annotations)))
}

func configMap(namespace, name string) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
}

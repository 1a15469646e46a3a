# Registers the admission webhook. README.md says how to fill in the variables.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: sites.example.com
webhooks:
  - name: sites.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: { url: "${URL}/mutate", caBundle: "${CA_BUNDLE}" }
    rules:
      - apiGroups: [example.com]
        apiVersions: [v1]
        operations: [CREATE, UPDATE]
        resources: [sites, sites/status]

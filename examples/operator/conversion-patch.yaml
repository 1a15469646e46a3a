# A merge patch for the CRD that registers the conversion webhook.
spec:
  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1]
      clientConfig: { url: "${URL}/convert", caBundle: "${CA_BUNDLE}" }

version: 1
conversions:
  - for: [Site.spec]
    from: v1alpha1
    to: v1
    fields:
      refresh: { to: refreshSeconds, as: seconds }

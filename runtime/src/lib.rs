//! Renders node bootstrap data from Cluster API manifests.

//! The IDs of a cluster's resources in Azure.

use keelgen_boot::Problems;

use super::model::ManagedCluster;

impl ManagedCluster {
    pub(super) fn resource_id(&self, problems: &mut Problems) -> String {
        let group = self.group_id((&self.spec.resource_group_name, "resourceGroupName"), problems);
        format!("{group}/providers/Microsoft.ContainerService/managedClusters/{}", self.id.name)
    }

    /// The ID of the subnet `name`, or else of the cluster's own.
    pub(super) fn subnet_id(&self, name: Option<&str>, problems: &mut Problems) -> String {
        let (network, subnet) = self.network_names().unwrap_or_default();
        format!(
            "{}/providers/Microsoft.Network/virtualNetworks/{}/subnets/{}",
            self.group_id(self.network_group(), problems),
            self.segment(network, "spec.virtualNetwork.name", problems),
            name.unwrap_or_else(|| self.segment(subnet, "spec.virtualNetwork.subnet.name", problems)),
        )
    }

    fn group_id(&self, (group, field): (&str, &str), problems: &mut Problems) -> String {
        let subscription = self.spec.subscription_id.as_deref().unwrap_or_default();
        format!(
            "/subscriptions/{}/resourceGroups/{}",
            self.segment(subscription, "spec.subscriptionID", problems),
            self.segment(group, &format!("spec.{field}"), problems),
        )
    }

    /// `name`, which must stay one part of a resource's ID.
    fn segment<'n>(&self, name: &'n str, field: &str, problems: &mut Problems) -> &'n str {
        if name.is_empty() {
            problems.error(&self.origin.field(field), format!("a request to Azure needs {field}"));
        } else if name.ends_with('.') || !name.chars().all(|c| c.is_alphanumeric() || "-_.()".contains(c)) {
            let message = format!("{name:?} is no name in Azure, which has letters, digits and -_.() but no final dot");
            problems.error(&self.origin.field(field), message);
        }
        name
    }
}

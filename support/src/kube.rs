//! Implements the traits of kube-rs for a generated kind. These are macros so that only the generated crate depends on
//! kube.

/// Implements `kube::Resource`, with one of kube's scopes.
#[doc(hidden)]
#[macro_export]
macro_rules! kube_resource {
    ($kind:ty, $scope:ident) => {
        impl ::kube::Resource for $kind {
            type DynamicType = ();
            type Scope = ::kube::core::$scope;

            fn kind(_: &()) -> ::std::borrow::Cow<'_, str> {
                <Self as $crate::Kind>::KIND.kind.into()
            }

            fn group(_: &()) -> ::std::borrow::Cow<'_, str> {
                <Self as $crate::Kind>::KIND.group().into()
            }

            fn version(_: &()) -> ::std::borrow::Cow<'_, str> {
                <Self as $crate::Kind>::KIND.version().into()
            }

            fn api_version(_: &()) -> ::std::borrow::Cow<'_, str> {
                <Self as $crate::Kind>::KIND.api_version.into()
            }

            fn plural(_: &()) -> ::std::borrow::Cow<'_, str> {
                <Self as $crate::Kind>::KIND.plural.into()
            }

            fn meta(&self) -> &::kube::core::ObjectMeta {
                &self.metadata
            }

            fn meta_mut(&mut self) -> &mut ::kube::core::ObjectMeta {
                &mut self.metadata
            }
        }
    };
}

/// Implements `kube::CustomResourceExt` from a CRD's JSON.
#[doc(hidden)]
#[macro_export]
macro_rules! kube_crd {
    ($kind:ty, $name:expr, $short_names:expr, $json:expr) => {
        impl ::kube::CustomResourceExt for $kind {
            fn crd() -> ::k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition {
                $crate::json::from_str($json).expect("the CRD is not one that apiextensions v1 can hold")
            }

            fn crd_name() -> &'static str {
                $name
            }

            fn api_resource() -> ::kube::core::ApiResource {
                ::kube::core::ApiResource::erase::<Self>(&())
            }

            fn shortnames() -> &'static [&'static str] {
                $short_names
            }
        }
    };
}

//! A tonic service that validates its requests, and a client that reads the violations.

/// The messages, from keelgen.
pub mod api {
    include!(concat!(env!("OUT_DIR"), "/keelgen/src/lib.rs"));
}

/// The service, from tonic.
pub mod service {
    tonic::include_proto!("orders.v1");
}

use api::shop::v1::Order;
use keelgen_support::Validate;
use keelgen_support::proto::{ProtoJson, Violations};
use prost::Message;
use service::orders_client::OrdersClient;
use service::orders_server::{Orders, OrdersServer};
use tonic::{Code, Request, Response, Status};

fn valid<T: ProtoJson + Validate>(request: Request<T>) -> Result<T, Status> {
    let message = request.into_inner();
    message.validate().map(|()| message).map_err(|report| {
        let details = T::violations(&report).encode_to_vec();
        Status::with_details(Code::InvalidArgument, report.to_string(), details.into())
    })
}

struct Shop;

#[tonic::async_trait]
impl Orders for Shop {
    async fn place(&self, request: Request<Order>) -> Result<Response<Order>, Status> {
        valid(request).map(Response::new)
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The client calls the server directly, so the example needs no socket.
    let mut client = OrdersClient::new(OrdersServer::new(Shop));
    client.place(Order { customer: "c-1".to_owned(), ..Order::default() }).await?;

    let status = client.place(Order::default()).await.err().ok_or("an order without a customer was accepted")?;
    let Violations { violations } = Violations::decode(status.details())?;
    let field = violations.first().and_then(|it| it.field.as_ref()?.elements.first()).ok_or("no field is named")?;
    println!("{:?} at the field {}: {}", status.code(), field.field_name(), status.message());
    Ok(())
}

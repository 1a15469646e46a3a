//! Answers the requests of protobuf's conformance runner. This is a separate program, which xtask builds with generated
//! code.

use std::io::{self, Read, Write};

use messages::conformance::conformance_request::Payload;
use messages::conformance::conformance_response::Result as Answer;
use messages::conformance::{ConformanceRequest, ConformanceResponse, TestCategory, WireFormat};
use messages::prost::Message;
use messages::support::UnknownFields;
use messages::support::proto::Style;
use messages::{ProtoJson, aksnodeconfig, every, protobuf_test_messages};

fn main() -> io::Result<()> {
    let style = Style::default().proto_names(std::env::args().any(|it| it == "--proto-names"));
    let (mut input, mut output, mut length) = (io::stdin().lock(), io::stdout().lock(), [0; 4]);
    while input.read_exact(&mut length).is_ok() {
        let mut request = vec![0; u32::from_le_bytes(length) as usize];
        input.read_exact(&mut request)?;
        let result = Some(answer(&ConformanceRequest::decode(request.as_slice())?, style));
        let response = ConformanceResponse { result }.encode_to_vec();
        output.write_all(&(response.len() as u32).to_le_bytes())?;
        output.write_all(&response)?;
        output.flush()?;
    }
    Ok(())
}

fn answer(request: &ConformanceRequest, style: Style) -> Answer {
    let convert = match request.message_type.as_str() {
        "conformance.FailureSet" => return Answer::ProtobufPayload(Vec::new()),
        "protobuf_test_messages.proto3.TestAllTypesProto3" => {
            convert::<protobuf_test_messages::proto3::TestAllTypesProto3>
        }
        "protobuf_test_messages.editions.proto3.TestAllTypesProto3" => {
            convert::<protobuf_test_messages::editions::proto3::TestAllTypesProto3>
        }
        "protobuf_test_messages.editions.TestAllTypesEdition2023" => {
            convert::<protobuf_test_messages::editions::TestAllTypesEdition2023>
        }
        "every.edition.Modern" => convert::<every::edition::Modern>,
        "aksnodeconfig.v1.Configuration" => convert::<aksnodeconfig::v1::Configuration>,
        "every.v1.Everything" => convert::<every::v1::Everything>,
        "every.legacy.Legacy" => convert::<every::legacy::Legacy>,
        other => return Answer::Skipped(format!("{other} was not generated")),
    };
    convert(request, style)
}

fn convert<T: ProtoJson>(request: &ConformanceRequest, style: Style) -> Answer {
    let unknown_fields = match request.test_category() {
        TestCategory::JsonIgnoreUnknownParsingTest => UnknownFields::Warn,
        _ => UnknownFields::Error,
    };
    let read = match &request.payload {
        Some(Payload::ProtobufPayload(bytes)) => T::decode(bytes.as_slice()).map_err(|it| it.to_string()),
        Some(Payload::JsonPayload(text)) => {
            T::from_json_with(text, unknown_fields).into_result().map_err(|it| it.to_string())
        }
        _ => return Answer::Skipped("only binary and JSON are read".to_owned()),
    };
    match (read, request.requested_output_format()) {
        (Err(error), _) => Answer::ParseError(error),
        (Ok(message), WireFormat::Protobuf) => Answer::ProtobufPayload(message.encode_to_vec()),
        (Ok(message), WireFormat::Json) => match message.to_json_with(style) {
            Ok(json) => Answer::JsonPayload(json.to_string()),
            Err(report) => Answer::SerializeError(report.to_string()),
        },
        _ => Answer::Skipped("only binary and JSON are written".to_owned()),
    }
}

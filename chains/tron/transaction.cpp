#include "chains/tron/transaction.hpp"

#include <format>
#include <protozero/pbf_writer.hpp>
#include <utility>

#include "chains/token.hpp"
#include "codec/hash.hpp"
#include "codec/text.hpp"

namespace depositd::tron {
namespace {

constexpr int energy_resource = 1;

/// Writes a protobuf message. A node hashes its own encoding of a transaction, and ours must match
/// it. So fields must be added in order, and numbers that are zero are left out.
class Message {
public:
  Message& bytes(protozero::pbf_tag_type field, std::string_view value) {
    protozero::pbf_writer(wire_).add_bytes(field, value.data(), value.size());
    return *this;
  }

  Message& number(protozero::pbf_tag_type field, std::int64_t value) {
    if (value != 0) protozero::pbf_writer(wire_).add_int64(field, value);
    return *this;
  }

  Message& account(protozero::pbf_tag_type field, const Address& address) {
    return bytes(field, '\x41' + std::string(address.bytes()));
  }

  std::string take() { return std::move(wire_); }

private:
  std::string wire_;
};

std::int64_t sun_of(const Amount& amount) {
  return parse_integer(amount.to_string()).value();
}

std::string_view name_of(ContractType type) {
  switch (type) {
    case ContractType::account_create:
      return "AccountCreateContract";
    case ContractType::transfer:
      return "TransferContract";
    case ContractType::trigger:
      return "TriggerSmartContract";
    case ContractType::delegate:
      return "DelegateResourceContract";
    default:
      return "UnDelegateResourceContract";
  }
}

std::string raw_data_of(const SignedTx& step, const Address& token) {
  if (!token.empty())
    return raw_data(ContractType::trigger,
                    trigger_parameter(step.from, token, token::transfer_call(step.to, step.amount)),
                    step.parameters);

  Message parameter;
  parameter.account(1, step.from);
  if (step.kind == StepKind::activation)
    return raw_data(ContractType::account_create, parameter.account(2, step.to).take(),
                    step.parameters);
  if (step.kind == StepKind::top_up || step.kind == StepKind::transfer)
    return raw_data(ContractType::transfer,
                    parameter.account(2, step.to).number(3, sun_of(step.amount)).take(),
                    step.parameters);

  parameter.number(2, energy_resource).number(3, sun_of(step.amount)).account(4, step.to);
  return raw_data(
      step.kind == StepKind::delegation ? ContractType::delegate : ContractType::undelegate,
      parameter.take(), step.parameters);
}

}  // namespace

std::string raw_data(ContractType type, std::string_view parameter,
                     const TxParameters& parameters) {
  const std::string any =
      Message()
          .bytes(1, std::format("type.googleapis.com/protocol.{}", name_of(type)))
          .bytes(2, parameter)
          .take();
  const std::string_view block = parameters.anchor.hash.bytes();
  return Message()
      .bytes(1, block.substr(6, 2))
      .bytes(4, block.substr(8, 8))
      .number(8, parameters.valid_until.time_since_epoch().count())
      .bytes(11, Message().number(1, std::to_underlying(type)).bytes(2, any).take())
      .number(14, parameters.valid_from.time_since_epoch().count())
      .number(18, sun_of(Amount(parameters.price) * parameters.gas))
      .take();
}

std::string trigger_parameter(const Address& owner, const Address& token, std::string_view data) {
  return Message().account(1, owner).account(2, token).bytes(4, data).take();
}

std::string with_signature(std::string_view raw, std::string_view signature) {
  return Message().bytes(1, raw).bytes(2, signature).take();
}

void sign_transaction(SignedTx& step, const Address& token, const SignDigest& sign_digest) {
  const std::string raw = raw_data_of(step, token);
  step.tx_hash = TxHash(sha256(raw));
  std::string signature = sign_digest(step.tx_hash.bytes());
  signature.back() = static_cast<char>(signature.back() + 27);
  step.signed_bytes = with_signature(raw, signature);
}

}  // namespace depositd::tron

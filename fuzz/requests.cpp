#include "api/addresses/import.hpp"
#include "api/reconciliation/ledger.hpp"
#include "api/routes.hpp"
#include "codec/bytes.hpp"
#include "events/arguments.hpp"
#include "events/ledger_reply.hpp"
#include "fuzz/targets.hpp"

namespace depositd::fuzz {
namespace {

void read_as_target(std::string_view text) {
  try {
    api::find_route("GET", net::Target::parse(text));
  } catch (const Refusal&) {
    // There is no such route.
  }
}

void read_as_signature(std::string_view text) {
  static const SecretBox secrets(std::string(SecretBox::key_size, 'k'));
  api::Keyring keyring("the owner's key", secrets, 1000);
  const KeyId id(std::string(KeyId::capacity, 'i'));
  keyring.update(
      {id, "shop", store::Scope::merchant, true, {secrets.seal("secret", to_string(id))}});
  const std::string value(text);
  try {
    keyring.admit(
        {"GET", "/", {{"server-name", "shop"}, {"x-timestamp", value}, {"x-signature", value}}},
        Time());
    require(false);
  } catch (const Refusal&) {
    // The refusal is expected, because a fuzzer cannot guess a valid HMAC.
  }
}

/// The input is an event's signature, a line feed, and a log's data.
void read_as_event(std::string_view text) {
  const std::size_t end = std::min(text.find('\n'), text.size());
  const auto signature = abi::EventSignature::parse(text.substr(0, end));
  const Family& family = sample_config().chains[0].family();
  ContractLog log;
  log.topics.resize(1 +
                    std::ranges::count(signature.parameters, true, &abi::Parameter::is_indexed));
  log.data = text.substr(std::min(end + 1, text.size()));
  if (const auto arguments = decode_arguments(signature, log, family))
    parse_stored(boost::json::serialize(*arguments));
  for (const abi::Parameter& parameter : signature.parameters) {
    abi::topic_for(parameter, log.data, family);
  }
}

void read_as_request(std::string_view input) {
  if (input.empty()) return;
  const std::string_view text = input.substr(1);
  switch (input[0]) {
    case 't':
      return read_as_target(text);
    case 's':
      return read_as_signature(text);
    case 'c':
      api::import_body(api::read_csv_import(text, {AddressMode::permanent}, sample_config()).rows);
      return;
    case 'j':
      api::import_body(api::read_json_import(text, {}, sample_config()).rows);
      return;
    case 'l':
      api::compare_ledger({}, api::read_ledger(text));
      return;
    case 'e':
      return read_as_event(text);
    case 'u':
      net::Url::parse(text).target("/more?x=1");
      return;
    case 'n':
      net::IpNetwork::parse(text).contains({});
      return;
    default:
      read_ledger_reply(text, "data.pay_order_no");
  }
}

}  // namespace

Target requests() {
  const std::string address = "0x5aaeb6053f3e94c9b9a09f33669435e7ef1beaed";
  return {[](std::string_view input) { allow_refusal([&] { read_as_request(input); }); },
          {"t/v1/deposits/dep_1?limit=5&user_id=a%20b", "s1790000000.5",
           "cTitle\n\nAddress;User ID\n\"" + address + "\";7\r\n",
           R"(j{"mode":"single","addresses":[{"chain":"ethereum","label":"x","address":")" +
               address + "\"}]}",
           "ltx_hash,amount\n" + address + ",\"1,234.50\"\n", "uhttps://u:p@[::1]:8443/a?b=c",
           "nfd00::/8",
           "eE(int8 indexed a, (string b, bool[2])[] c)\n" + big_endian(32, 32) +
               big_endian(1, 32) + big_endian(32, 32) + big_endian(96, 32) + std::string(128, '\0'),
           R"(r{"code":1001,"message":"no","data":{"pay_order_no":5}})"}};
}

}  // namespace depositd::fuzz

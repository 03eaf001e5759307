#include <format>

#include "codec/hash.hpp"
#include "codec/text.hpp"
#include "tests/support/site.hpp"

namespace depositd::test {
namespace {

net::Headers bearer_of(const Site& site, const JsonObject& fields) {
  return {{"Authorization", "Bearer " + text_at(site.api().post("/v1/api-keys", fields), "/key")}};
}

const std::string new_address = R"({"chain":"polygon","user_id":"7"})";

}  // namespace

TEST_CASE_METHOD(Site, "a key can do just what its scope allows") {
  const auto statuses = [&](const char* scope) {
    const net::Headers key =
        bearer_of(*this, {{"name", std::format("a {}", scope)}, {"scope", scope}});
    return std::vector{api().send({"GET", "/v1/deposits", key}).status,
                       api().send({"POST", "/v1/addresses", key, new_address}).status,
                       api().send({"POST", "/v1/chains/tron/pause", key, R"({"note":"x"})"}).status,
                       api().send({"GET", "/v1/api-keys", key}).status};
  };
  CHECK(statuses("read_only") == std::vector{200, 403, 403, 403});
  CHECK(statuses("merchant") == std::vector{200, 200, 403, 403});
  CHECK(statuses("admin") == std::vector{200, 200, 200, 403});
  CHECK_THAT(refusal("POST", "/v1/api-keys", R"({"name":"x","scope":"owner"})"), Contains("400"));
}

TEST_CASE_METHOD(Site, "a key can be limited to IP networks and to a request rate") {
  CHECK(api()
            .send({"GET", "/metrics",
                   bearer_of(*this, {{"name", "near"}, {"networks", JsonArray{"127.0.0.0/8"}}})})
            .status == 200);
  net::Headers far =
      bearer_of(*this, {{"name", "far"}, {"networks", JsonArray{"10.0.0.0/8", "fd00::/8"}}});
  far.push_back({"X-Forwarded-For", "10.0.0.1"});
  CHECK_THAT(refusal("GET", "/v1/deposits", "", far),
             Contains("403 forbidden") && Contains("127.0.0.1"));

  const net::Headers slow = bearer_of(*this, {{"name", "slow"}, {"rate_limit", 1}});
  CHECK(api().send({"GET", "/v1/deposits", slow}).status == 200);
  wait_for("a refusal", [&] { return api().send({"GET", "/v1/deposits", slow}).status == 429; });
  CHECK(api().send({"GET", "/v1/deposits"}).status == 200);
}

TEST_CASE_METHOD(
    Site, "a signed request is valid only unchanged, only within its time window, and only once") {
  const std::string secret(trim(command({"keys", "create", "pay-service", "--signing"})));
  const auto sign = [&](std::int64_t age, const std::string& name = "pay-service") {
    const std::string time = std::to_string(unix_seconds(wall_clock()) - age) + ".250";
    const std::string message =
        write_file(to_hex(random_bytes(4)), time + "\nPOST\n/v1/addresses\n" + new_address);
    const std::string digest =
        run_program({"/usr/bin/openssl", "dgst", "-r", "-sha256", "-hmac", secret, message}).output;
    return net::Headers{{"Authorization", ""},
                        {"server-name", name},
                        {"x-timestamp", time},
                        {"x-signature", digest.substr(0, 64)}};
  };
  const net::Headers good = sign(0);
  CHECK_THAT(refusal("POST", "/v1/addresses", R"({"chain":"polygon","user_id":"8"})", good),
             Contains("401"));
  CHECK_THAT(refusal("POST", "/v1/payment-orders", new_address, good), Contains("401"));
  CHECK(api().send({"POST", "/v1/addresses", good, new_address}).status == 200);
  gateway.stop(SIGKILL);
  gateway.start();
  CHECK_THAT(refusal("POST", "/v1/addresses", new_address, good), Contains("used before"));

  for (const int age : {290, -290}) {
    CHECK(api().send({"POST", "/v1/addresses", sign(age), new_address}).status == 200);
  }
  for (const int age : {310, -310}) {
    CHECK_THAT(refusal("POST", "/v1/addresses", new_address, sign(age)), Contains("within 300"));
  }
  CHECK_THAT(refusal("POST", "/v1/addresses", new_address, sign(1, "stranger")), Contains("401"));
  CHECK_THAT(refusal("GET", "/v1/deposits", "", {{"Authorization", "Bearer " + secret}}),
             Contains("401"));

  CHECK_THAT(command({"keys", "list"}),
             Contains("pay-service") && Contains("signing") && !Contains(secret));
  command({"keys", "revoke", "pay-service"});
  CHECK_THAT(refusal("POST", "/v1/addresses", new_address, sign(2)), Contains("401"));
}

TEST_CASE_METHOD(Nodes, "the listener can use TLS, and the commands trust its certificate") {
  const os::TemporaryFolder folder;
  const auto file = [&](const char* name) { return (folder.path() / name).string(); };
  run_program({"/usr/bin/openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
               "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=pay.example", "-addext",
               "subjectAltName=DNS:pay.example", "-keyout", file("key.pem"), "-out",
               file("cert.pem")});
  const auto config = [&](const char* name, const std::string& port, const char* key) {
    os::create_private_file(
        file(name),
        std::format(
            "server = {{ listen = '127.0.0.1:{}', tls_cert = 'cert.pem', tls_key = '{}' }}\n{}",
            port, key, tables()));
    return file(name);
  };
  CHECK_THAT(run_program({PROGRAM, "serve", "-c", config("bad.toml", "0", "cert.pem")}).output,
             Contains("certificate's key"));

  const os::Process gateway(
      {{PROGRAM, "serve", "-c", config("any.toml", "0", "key.pem")}, file("log")});
  const std::string port = sandbox::await_log_line(file("log"), "the API is at https://127.0.0.1:");
  CHECK(run_program({"/usr/bin/curl", "-s", "--cacert", file("cert.pem"), "--resolve",
                     "pay.example:" + port + ":127.0.0.1",
                     "https://pay.example:" + port + "/healthz"})
            .output == R"({"status":"ok"})");
  CHECK(run_program({"/usr/bin/curl", "-s", "http://127.0.0.1:" + port + "/healthz"}).code != 0);
  CHECK_THAT(run_program({PROGRAM, "status", "-c", config("known.toml", port, "key.pem")}).output,
             Contains("polygon"));
}

}  // namespace depositd::test

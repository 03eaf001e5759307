#include "tests/support/site.hpp"

namespace depositd::test {
namespace {

/// A browser that has signed in with a key.
struct Browser {
  Browser(const Site& site, const std::string& key, net::Headers headers = {}) : api(site.api()) {
    headers.push_back({"Authorization", "Bearer " + key});
    const net::Response reply = api.send({"POST", "/v1/session", headers});
    set_cookie = net::find_header(reply.headers, "Set-Cookie").value();
    cookie = set_cookie.substr(0, set_cookie.find(';'));
    token = text_at(parse_stored(reply.body), "/csrf_token");
  }

  int status(std::string method, std::string target, const std::string& csrf = "") const {
    const char* const body = target == "/v1/addresses" ? R"({"chain":"tron","user_id":"1"})" : "";
    return api
        .send(
            {std::move(method),
             std::move(target),
             {{"Authorization", "none"}, {"Cookie", "other=1; " + cookie}, {"X-CSRF-Token", csrf}},
             body})
        .status;
  }

  sandbox::ApiClient& api;
  std::string set_cookie, cookie, token;
};

}  // namespace

TEST_CASE_METHOD(Site,
                 "a session has its key's scope, needs its token for a change, and ends when it "
                 "signs out or its key is revoked") {
  const Json key = api().post("/v1/api-keys", {{"name", "ops"}, {"scope", "merchant"}});
  const Browser first(*this, text_at(key, "/key"));
  Browser second(*this, text_at(key, "/key"), {{"Origin", "https://console.example"}});
  CHECK_THAT(first.set_cookie,
             Contains("HttpOnly") && Contains("SameSite=Strict") && !Contains("Secure"));
  CHECK_THAT(second.set_cookie, Contains("; Secure"));

  CHECK(first.status("GET", "/v1/deposits") == 200);
  CHECK(first.status("POST", "/v1/addresses") == 403);
  CHECK(first.status("POST", "/v1/addresses", second.token) == 403);
  CHECK(first.status("POST", "/v1/addresses", first.token) == 200);
  CHECK(first.status("POST", "/v1/sweeps", first.token) == 403);
  CHECK(first.status("POST", "/v1/session", first.token) == 400);

  CHECK(first.status("DELETE", "/v1/session", first.token) == 200);
  CHECK(first.status("GET", "/v1/deposits") == 401);
  CHECK(second.status("GET", "/v1/deposits") == 200);
  second.cookie.back() ^= 1;
  CHECK(second.status("GET", "/v1/deposits") == 401);
  second.cookie.back() ^= 1;
  api().call("DELETE", "/v1/api-keys/" + text_at(key, "/id"), nullptr);
  CHECK(second.status("GET", "/v1/deposits") == 401);
}

TEST_CASE_METHOD(
    Site, "outside the sandbox its routes do not exist, and logs are JSON when not on a terminal") {
  CHECK_THAT(refusal("POST", "/v1/sandbox/pay"), Contains("404"));
  const std::string log = gateway.log();
  const Json first = parse_stored(log.substr(0, log.find('\n')));
  CHECK(first.at("level") == "info");
  CHECK(parse_time(text_at(first, "/time")));
}

}  // namespace depositd::test

#include <future>

#include <boost/json/serialize.hpp>

#include "tests/support/site.hpp"

namespace depositd::test {

namespace {

std::vector<Json*> parts_of(Json& value) {
  std::vector<Json*> parts;
  if (value.is_array()) {
    for (Json& item : value.get_array()) {
      parts.push_back(&item);
    }
  } else if (value.is_object()) {
    for (auto& field : value.get_object()) {
      parts.push_back(&field.value());
    }
  }
  return parts;
}

}  // namespace

TEST_CASE_METHOD(Site, "a bad request gets a problem document that names the cause") {
  const auto create = [&](const std::string& body) {
    return refusal("POST", "/v1/addresses", body);
  };
  CHECK_THAT(refusal("GET", "/v1/deposits", "", {{"Authorization", "Bearer wrong"}}),
             Contains("401 unauthorized"));
  CHECK_THAT(refusal("GET", "/v1/deposits", "", {{"Authorization", ""}}),
             Contains("401 unauthorized"));
  CHECK_THAT(refusal("GET", "/v1/nothing"), Contains("404 not_found"));
  CHECK_THAT(refusal("GET", "/v1/deposits/dep_1"), Contains("404 not_found"));
  CHECK_THAT(refusal("DELETE", "/v1/deposits"), Contains("405 method_not_allowed"));
  CHECK_THAT(refusal("GET", "/v1/deposits?userid=7"), Contains("userid: unknown parameter"));
  CHECK_THAT(refusal("GET", "/v1/deposits?limit=1001"), Contains("limit: must be a whole number"));
  CHECK_THAT(refusal("GET", "/v1/deposits?status=paid"), Contains("not one of detected"));
  CHECK_THAT(refusal("GET", "/v1/deposits?user_id=%FF"), Contains("400 invalid_request"));
  CHECK_THAT(refusal("GET", "/v1/deposits?user_id=7%00x"), Contains("400 invalid_request"));
  CHECK_THAT(refusal("GET", "/v1/events?after=evt_1"), Contains("410 unknown_cursor"));
  CHECK_THAT(create("{"), Contains("not JSON"));
  CHECK_THAT(create("[]"), Contains("the body: must be an object"));
  CHECK_THAT(create(std::string(100, '[')), Contains("nested"));
  CHECK_THAT(create(std::string(70'000, ' ')), Contains("413 too_large"));
  CHECK_THAT(create(R"({"chain":"tron"})"), Contains("user_id: is required"));
  CHECK_THAT(create(R"({"chain":"tron","user_id":"a\nb"})"), Contains("control character"));
  CHECK_THAT(create(R"({"chain":"tron","userId":"7"})"), Contains("userId: unknown field"));
  CHECK_THAT(create(R"({"chain":"base","user_id":"7"})"),
             Contains("not a configured chain (polygon, tron, bsc)"));
  CHECK(api().get("/v1/addresses").at("total") == 0);
  CHECK(api().send({"GET", "/readyz", {{"Authorization", ""}}}).status == 200);
}

TEST_CASE_METHOD(Site, "no value in any field crashes the process or causes a server error") {
  const Json complaint = {{"chain", "tron"}, {"tx_hash", std::string(64, '1')}, {"note", "n"}};
  const std::string exception = text_at(api().post("/v1/exceptions", complaint.as_object()), "/id");
  const std::string long_text(40, 'x');
  const JsonObject more = {{"user_id", long_text},
                           {"amount_mode", "auto"},
                           {"metadata", JsonObject{{"a", long_text}}},
                           {"title", long_text},
                           {"success_url", "https://shop.example"},
                           {"cancel_url", "https://shop.example"}};
  const JsonObject row = {{"chain", "tron"},
                          {"address", "TR7NHqjeKQxGTCi8q8ZY4pL8otSzgjLj6t"},
                          {"user_id", long_text},
                          {"label", long_text}};
  const std::map<std::string, Json> bodies = {
      {"/v1/checkout-sessions", order_body("1", more)},
      {"/v1/addresses/import", {{"mode", "permanent"}, {"addresses", JsonArray{row}}}},
      {"/v1/exceptions", complaint},
      {"/v1/exceptions/" + exception + "/resolve",
       {{"action", "notify"},
        {"note", long_text},
        {"user_id", long_text},
        {"reference", long_text}}},
      {"/v1/webhook-endpoints",
       {{"url", "http://127.0.0.1:1"},
        {"disabled", true},
        {"description", long_text},
        {"enabled_events", JsonArray{"credits"}},
        {"retry_after", JsonArray{"1s"}},
        {"reply_mode", "body"},
        {"reference_path", "a.b"}}},
  };
  const JsonArray values = {nullptr,
                            true,
                            -1,
                            1.5,
                            "",
                            std::string_view("a\0b", 3),
                            std::string(5000, '9'),
                            "9999-12-31T23:59:59Z",
                            JsonArray(),
                            JsonObject()};

  for (auto [path, body] : bodies) {
    for (std::vector<Json*> places = {&body}; !places.empty();) {
      Json& place = *places.back();
      places.pop_back();
      for (Json value : values) {
        place.swap(value);
        const std::string text = boost::json::serialize(body);
        place.swap(value);
        INFO(path << " " << excerpt(text, 400));
        REQUIRE(api().send({"POST", path, {}, text}).status < 500);
      }
      std::ranges::copy(parts_of(place), std::back_inserter(places));
    }
  }
}

TEST_CASE_METHOD(Site, "concurrent requests with the same Idempotency-Key run only once") {
  const net::Request request{"POST",
                             "/v1/webhook-endpoints",
                             {{"Idempotency-Key", "k"}},
                             R"({"url":"http://127.0.0.1:1"})"};
  std::vector<std::future<net::Response>> repeats;
  repeats.reserve(12);
  for (int i = 0; i < 12; ++i) {
    repeats.push_back(std::async([&] { return api().send(request); }));
  }
  const std::string body = api().send(request).body;
  for (auto& repeat : repeats) {
    CHECK(repeat.get().body == body);
  }
  CHECK(api().get("/v1/webhook-endpoints").at("total") == 1);
  CHECK_THAT(refusal("POST", request.target, R"({"url":"http://127.0.0.1:2"})", request.headers),
             Contains("409 idempotency_key_reused"));
}

TEST_CASE_METHOD(Site, "deposits and events are listed, filtered and paged") {
  const std::string address = address_of("7");
  pay_usdc(address, "1");
  settle();
  pay_usdc(address_of("8"), "2");
  settle();

  const Json newest = api().get("/v1/deposits?limit=1");
  CHECK(newest.at_pointer("/items/0/amount") == "2");
  CHECK(newest.at("has_more") == true);
  CHECK(newest.at("total") == 2);
  const Json oldest =
      api().get("/v1/deposits?after=" + text_at(newest, "/items/0/id")).at_pointer("/items/0");
  CHECK(oldest.at("amount_raw") == "1000000");
  CHECK(api().get("/v1/deposits/" + text_at(oldest, "/id")) == oldest);
  for (const std::string& filter :
       {std::string("user_id=7"), "address=" + address, "tx_hash=" + text_at(oldest, "/tx_hash"),
        std::string("offset=1"), "block_time_to=" + text_at(newest, "/items/0/block_time")}) {
    CHECK(api().get("/v1/deposits?" + filter).at("items") == JsonArray{oldest});
  }
  CHECK(api().get("/v1/deposits?chain=tron").at("total") == 0);

  const Json events = api().get("/v1/events?after=" + text_at(oldest, "/credit_event_id"));
  CHECK(events.at("items").as_array().size() == 3);
  CHECK(events.at_pointer("/items/2/data/credit/amount") == "2");
  CHECK(api().get("/v1/events?type=credits").at("total") == 2);
}

}  // namespace depositd::test

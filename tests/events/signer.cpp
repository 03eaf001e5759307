#include "events/signer.hpp"

#include "tests/support/samples.hpp"

namespace depositd::test {

TEST_CASE("signatures follow the Standard Webhooks test vector") {
  const std::string secret = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";
  const auto sign = [](const Texts& secrets) {
    return Signer(secrets).headers("msg_p5jXN8AQM9LWM0D4loKWxJek", "del_1",
                                   R"({"test": 2432232314})", Time(1'614'265'330s));
  };
  const std::string expected = "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=";
  const net::Headers headers = sign({secret});
  CHECK(net::find_header(headers, "webhook-signature") == expected);
  CHECK(net::find_header(headers, "X-Product-Signature") ==
        "t=1614265330,v1=2e37df5d4a028c51a7f3133d64ae1e300d2c2c900f1b1d49d4369ad2530f8964");

  const net::Headers rotating = sign({new_webhook_secret(), secret});
  CHECK(net::find_header(rotating, "webhook-signature").value().ends_with(" " + expected));
}

}  // namespace depositd::test

#include "keys/credentials.hpp"
#include "keys/secret_box.hpp"
#include "keys/xpub.hpp"
#include "tests/support/samples.hpp"

namespace depositd::test {

TEST_CASE("public derivation follows vector 1 of BIP-32") {
  const Xpub parent = Xpub::parse(
      "xpub6D4BDPcP2GT577Vvch3R8wDkScZWzQzMMUm3PWbmWvVJrZwQY4VUNgqFJPMM3No2dFDFGTsxxpG5uJh7n7epu4tr"
      "krX7x7DogT5Uv6fcLW5");
  const Xpub expected = Xpub::parse(
      "xpub6H1LXWLaKsWFhvm6RVpEL9P4KfRZSW7abD2ttkWP3SSQvnyA8FSVqNTEcYFgJS2UaFcxupHiYkro49S8yGasTvXE"
      "YBVPamhGW6cFJodrTHy");
  CHECK(parent.child(2).child(1'000'000'000).fingerprint() == expected.fingerprint());
  CHECK_THROWS(parent.child(Xpub::index_limit));
}

TEST_CASE("a sealed secret opens only if it is intact, and only with its own key and context") {
  const SecretBox box(std::string(32, 'a'));
  const std::string sealed = box.seal("whsec_123", "row 1");
  CHECK(box.open(sealed, "row 1") == "whsec_123");
  CHECK(sealed != box.seal("whsec_123", "row 1"));
  CHECK_FALSE(box.open(sealed, "row 2"));
  CHECK_FALSE(SecretBox(std::string(32, 'b')).open(sealed, "row 1"));
  for (std::size_t i = 0; i < sealed.size(); ++i) {
    std::string changed = sealed;
    changed[i] ^= 1;
    CHECK_FALSE(box.open(changed, "row 1"));
    CHECK_FALSE(box.open(sealed.substr(0, i), "row 1"));
  }
}

TEST_CASE("generated keys are kept in files that only their owner can read") {
  using std::filesystem::perms;
  const os::TemporaryFolder folder;
  const Credentials first = Credentials::load(folder.path());
  const Credentials second = Credentials::load(folder.path());
  CHECK(first.admin_key == second.admin_key);
  CHECK(second.master_keys.open(first.master_keys.seal("text", ""), "") == "text");
  for (const char* name : {"admin.key", "master.key"}) {
    CHECK(status(folder.path() / name).permissions() == (perms::owner_read | perms::owner_write));
  }
}

}  // namespace depositd::test

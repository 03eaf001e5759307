#include "os/files.hpp"

#include "tests/support/samples.hpp"

namespace depositd::test {

TEST_CASE("a temporary file that a crash has left cannot overwrite the real file") {
  const os::TemporaryFolder folder;
  const os::Path file = folder.path() / "keystore";
  os::create_private_file(file, "old");
  std::filesystem::create_hard_link(file, folder.path() / "keystore.new");
  CHECK_THROWS(os::create_private_file(file, "new"));
  CHECK(os::read_file(file, 100) == "old");
}

}  // namespace depositd::test

#include "keys/credentials.hpp"

#include "codec/base64.hpp"
#include "codec/hash.hpp"
#include "codec/hex.hpp"
#include "codec/input_error.hpp"
#include "codec/text.hpp"
#include "keys/secret_box.hpp"
#include "os/environment.hpp"

namespace depositd {
namespace {

constexpr std::size_t min_admin_key_size = 16;

struct FoundKey {
  std::string text;
  std::string source;
};

FoundKey find_key(const std::string& variable, const os::Path& file, const std::string& fresh) {
  if (const auto value = os::environment_variable(variable)) {
    return {std::string(trim(*value)), variable};
  }
  if (!fresh.empty() && !exists(file)) os::create_private_file(file, fresh + "\n");
  return {std::string(trim(os::read_file(file, 4096))), file};
}

std::string find_master_key(const os::Path& data_dir, const std::string& fresh) {
  const FoundKey master = find_key("DEPOSITD_MASTER_KEY", data_dir / "master.key", fresh);
  const auto bytes = from_base64(master.text);
  if (!bytes || bytes->size() != SecretBox::key_size) {
    throw InputError("{} must hold 32 bytes in base64, as from `openssl rand -base64 32`",
                     master.source);
  }
  return *bytes;
}

}  // namespace

Credentials Credentials::load(const os::Path& data_dir) {
  const FoundKey admin =
      find_key("DEPOSITD_ADMIN_KEY", data_dir / "admin.key", "dk_" + to_hex(random_bytes(24)));
  if (admin.text.size() < min_admin_key_size) {
    throw InputError("{} must hold at least {} characters", admin.source, min_admin_key_size);
  }
  return {admin.text, find_master_key(data_dir, to_base64(random_bytes(SecretBox::key_size)))};
}

std::optional<std::string> Credentials::existing_master_key(const os::Path& data_dir) {
  if (!os::environment_variable("DEPOSITD_MASTER_KEY") && !exists(data_dir / "master.key"))
    return std::nullopt;
  return find_master_key(data_dir, "");
}

std::string Credentials::existing_admin_key(const os::Path& data_dir) {
  return find_key("DEPOSITD_ADMIN_KEY", data_dir / "admin.key", "").text;
}

}  // namespace depositd

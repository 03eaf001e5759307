#include "keys/secret.hpp"

#include <sys/prctl.h>
#include <unistd.h>

#include <openssl/crypto.h>

#include "codec/input_error.hpp"

namespace depositd {
namespace {

void wipe(std::string& text) {
  text.resize(text.capacity());
  OPENSSL_cleanse(text.data(), text.size());
  text.clear();
}

}  // namespace

Secret::Secret(std::string&& text) {
  text_.swap(text);
  wipe(text);
}

Secret& Secret::operator=(Secret other) noexcept {
  text_.swap(other.text_);
  return *this;
}

Secret::~Secret() {
  wipe(text_);
}

Secret Secret::read(int descriptor, std::size_t max_bytes, bool one_line) {
  Secret all;
  Secret buffer(std::string(65536, '\0'));
  while (const ssize_t count = ::read(descriptor, buffer.text_.data(), buffer.text_.size())) {
    if (count < 0) throw InputError("the input cannot be read");
    all.append(buffer.view().substr(0, count));
    if (all.text_.size() > max_bytes)
      throw InputError("the input is larger than {} bytes", max_bytes);
    if (one_line && all.text_.ends_with('\n')) break;
  }
  return all;
}

void Secret::append(std::string_view more) {
  // A std::string that grows frees its old buffer without wiping it. So the text is moved to a
  // larger buffer here, and the old buffer is wiped.
  if (const std::size_t size = text_.size() + more.size(); size > text_.capacity()) {
    Secret larger;
    larger.text_.reserve(2 * size);
    larger.text_.append(text_).swap(text_);
  }
  text_.append(more);
}

void hide_memory() {
  prctl(PR_SET_DUMPABLE, 0);
}

}  // namespace depositd

#include "net/gzip.hpp"

#include <algorithm>
#include <format>
#include <memory>
#include <stdexcept>

#define ZLIB_CONST
#include <zlib.h>

#include "codec/bytes.hpp"

namespace depositd::net {

std::string gunzip(std::string_view packed, std::size_t max_size) {
  constexpr int gzip_format = 16 + MAX_WBITS;
  z_stream stream{};
  if (inflateInit2(&stream, gzip_format) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> cleanup(&stream, inflateEnd);
  stream.next_in = byte_data(packed);
  stream.avail_in = static_cast<uInt>(packed.size());

  std::string plain;
  int result = Z_OK;
  while (result == Z_OK && stream.total_out <= max_size) {
    plain.resize(std::min(max_size + 1, 2 * plain.size() + 8 * packed.size()));
    stream.next_out = byte_buffer(plain) + stream.total_out;
    stream.avail_out = static_cast<uInt>(plain.size() - stream.total_out);
    result = inflate(&stream, Z_NO_FLUSH);
  }
  if (stream.total_out > max_size) {
    throw std::runtime_error(std::format("the reply is larger than {} bytes", max_size));
  }
  if (result != Z_STREAM_END) throw std::runtime_error("the reply is not valid gzip");
  plain.resize(stream.total_out);
  return plain;
}

}  // namespace depositd::net

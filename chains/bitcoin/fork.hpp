#pragma once

#include <string_view>

#include "core/block.hpp"

namespace depositd::bitcoin {

// Bitcoin Cash and its own forks share Bitcoin's blocks from 0 to 478,558, so only a later block
// tells their nodes from Bitcoin's.

constexpr std::string_view mainnet_genesis =
    "000000000019d6689c085ae165831e934ff763ae46a2a6c172b3f1b60a8ce26f";
constexpr BlockHeight fork_height{478'559};
/// The hash of Bitcoin's block at `fork_height`.
constexpr std::string_view fork_block_hash =
    "00000000000000000019f112ec0a9982926f1258cdcc558dd7c3b7e5dc7fa148";

}  // namespace depositd::bitcoin

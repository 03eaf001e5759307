#pragma once

#include "keys/secret.hpp"

namespace depositd {

// BIP-39, in English and with no passphrase. A phrase is its words in lower case, with one space
// between them.

/// Of 24 words.
Secret new_phrase();

/// Takes any letter case, punctuation and numbering. Throws an InputError, which quotes no word.
Secret read_phrase(std::string_view text);

Secret seed_of(const Secret& phrase);

}  // namespace depositd

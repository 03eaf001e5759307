#pragma once

#include "keys/secret.hpp"

namespace depositd {

// Recovery phrases as in BIP-39, in English and with no passphrase. A phrase is kept as its words
// in lower case, with one space between words.

/// Returns a random phrase of 24 words.
Secret new_phrase();

/// Accepts any letter case, punctuation and numbering. Throws InputError, and the error never
/// quotes a word of the phrase.
Secret read_phrase(std::string_view text);

Secret seed_of(const Secret& phrase);

}  // namespace depositd

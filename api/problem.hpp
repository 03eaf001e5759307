#pragma once

#include <exception>
#include <string_view>

#include "net/http.hpp"

// Errors as RFC 9457 problem documents.
namespace depositd::api {

net::Response problem(int status, std::string_view code, std::string_view detail);

/// Turns a C++ exception into a reply that is safe to show to the caller. The details of an
/// unexpected error go only to the log.
net::Response problem(const std::exception_ptr& error);

template <class Answer>
net::Response or_problem(Answer answer) {
  try {
    return answer();
  } catch (const std::exception&) {
    return problem(std::current_exception());
  }
}

}  // namespace depositd::api

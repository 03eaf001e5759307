#pragma once

#include <string_view>
#include <tuple>
#include <type_traits>

// A record lists its fields once, in `fields_of`. The store derives its SQL from that list, and
// `events/` derives the JSON. So a new field takes three steps: add it to the struct and its list,
// add its column in a migration, and describe it in web/openapi/schemas if users see it.
namespace depositd {

enum class Exposure {
  /// The field is a column, and a key of the same name in the JSON.
  shown,
  /// The field is only a column.
  hidden,
  /// The field is only a column, and saving an existing record leaves that column as it is.
  insert_only
};

/// One field of a record. `Path` lists the member pointers that lead to the field.
template <auto... Path>
struct Field {
  std::string_view name;
  Exposure exposure = Exposure::shown;

  static auto& of(auto& record) { return (record.*....*Path); }
};

/// Calls `visit` with each Field of the record type, in order. The first field is the record's key.
template <class Record, class Visit>
void for_each_field(Visit visit) {
  std::apply([&](const auto&... field) { (visit(field), ...); },
             fields_of(std::type_identity<Record>()));
}

}  // namespace depositd

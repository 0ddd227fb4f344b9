// Saved answers of the Unisphere REST API, gathered by array and by type of object.
#pragma once

#include <sanwise/source.hpp>

#include <map>
#include <set>

namespace unity {

struct Object {
    sanwise::Place place = sanwise::nowhere;
    /// Nested names are joined with a dot, as in `health.value`, and a list's items with spaces.
    std::map<std::string, std::string, std::less<>> fields;

    /// Empty if the field is absent.
    [[nodiscard]] std::string_view operator[](std::string_view field) const;
};

/// The objects of one type, from all of its pages.
struct Listing {
    std::map<std::string, Object, std::less<>> objects;
    std::set<std::size_t> pages;
    std::size_t last_page = 0; // 0 until it is seen
    bool damaged = false;

    [[nodiscard]] bool complete() const {
        return !damaged && last_page != 0 && pages.size() == last_page &&
               *pages.rbegin() == last_page;
    }
    /// An object without fields if there is none.
    [[nodiscard]] const Object& operator[](std::string_view id) const;
};

struct Array {
    sanwise::Place place = sanwise::nowhere;
    std::map<std::string_view, Listing> listings;
};

/// By the address that the answers came from, which is all that says whose they are.
std::map<std::string, Array> read_answers(const sanwise::Host& host,
                                          std::span<const sanwise::File> files);

/// The request that lists the type.
std::string request_for(std::string_view type);

} // namespace unity

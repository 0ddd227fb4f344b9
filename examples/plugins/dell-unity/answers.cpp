#include "answers.hpp"

#include <simdjson.h>

#include <array>

namespace unity {
namespace {

namespace dom = simdjson::dom;
using sanwise::File;
using sanwise::Host;

struct Type {
    std::string_view name;
    std::string_view needed; // the array leaves out an empty field, so these must be asked for
    std::string_view useful;
};

constexpr std::array<Type, 7> types{{
    {"system", "name", "model,serialNumber"},
    {"fcPort", "wwn,storageProcessor",
     "currentSpeed,availableSpeeds,operationalStatus,health,needsReplacement"},
    {"host", "name", ""},
    {"hostInitiator", "portWWN,parentHost,isIgnored", ""},
    {"hostInitiatorPath", "initiator,fcPort,isLoggedIn", ""},
    {"lun", "name", "wwn,sizeTotal"},
    {"hostLUN", "host,lun,type", "snap,hlu,isReadOnly"},
}};

const Type* find_type(std::string_view name) {
    const auto* found = std::ranges::find(types, name, &Type::name);
    return found == types.end() ? nullptr : found;
}

// What follows `start` in the text, up to any of `ends`.
std::string_view after(std::string_view text, std::string_view start, std::string_view ends) {
    const auto at = text.find(start);
    text = at == std::string_view::npos ? "" : text.substr(at + start.size());
    return text.substr(0, text.find_first_of(ends));
}

std::string text_of(dom::element value) {
    if (value.is_array()) {
        std::vector<std::string> items;
        for (const dom::element item : dom::array(value)) {
            items.push_back(text_of(item));
        }
        return sanwise::join(items, " ");
    }
    if (value.is_string()) {
        return std::string(sanwise::trim(std::string_view(value)));
    }
    const std::string text = value.is_null() ? "" : simdjson::minify(value);
    return text.substr(0, text.size() - (text.ends_with(".0") ? 2 : 0)); // as some tools save 16
}

void flatten(dom::object content, const std::string& prefix, Object& object) {
    for (const auto [key, value] : content) {
        std::string name = prefix + std::string(key);
        if (value.is_object()) {
            flatten(dom::object(value), name + ".", object);
        } else {
            object.fields[name] = text_of(value);
        }
    }
}

// The parser keeps no positions, but each entry has one key `content`, and they come in order.
std::size_t next_entry(std::string_view text, std::size_t from) {
    constexpr std::string_view key = "\"content\"";
    auto at = text.find(key, from);
    while (at != std::string_view::npos &&
           !sanwise::trim(text.substr(at + key.size())).starts_with(':')) {
        at = text.find(key, at + 1);
    }
    return at;
}

void read_page(const Host& host, const File& file, dom::element answer, Listing& listing) {
    const sanwise::Places places(file);
    std::size_t offset = 0;
    for (const dom::element entry : dom::array(answer["entries"])) {
        offset = next_entry(file.content, offset + 1);
        Object object{.place = places.at(offset)};
        flatten(dom::object(entry["content"]), "", object);
        const auto [kept, is_new] = listing.objects.try_emplace(std::string(object["id"]), object);
        if (object["id"].empty()) {
            host.unread(object.place, "this entry has no id");
            listing.objects.erase(kept);
            listing.damaged = true;
        } else if (kept->second.fields != object.fields) {
            host.unread(object.place, "another answer from this address describes this object "
                                      "differently; give one capture of each array");
            listing.damaged = true;
        }
    }

    std::size_t page = 1;
    bool more = false;
    for (const dom::element link : dom::array(answer["links"])) {
        const std::string_view relation = link["rel"];
        if (relation == "self") {
            page =
                sanwise::parse_integer<std::size_t>(after(link["href"], "&page=", "&")).value_or(1);
        }
        more = more || relation == "next";
    }
    listing.pages.insert(page);
    listing.last_page = more ? listing.last_page : page;
}

bool asks_for(std::string_view request, std::string_view fields) {
    const auto asked = sanwise::split(after(request, "fields=", "&"), ",.");
    return std::ranges::all_of(sanwise::split(fields, ","), [&](std::string_view field) {
        return sanwise::includes(asked, field);
    });
}

void read_answer(const Host& host, const File& file, dom::element answer,
                 std::map<std::string, Array>& arrays) {
    const std::string_view request = answer["@base"];
    const std::string address(after(request, "://", "/"));
    const std::string name(after(request, "/api/types/", "/"));
    const Type* type = find_type(name);
    if (type == nullptr || address.empty()) {
        host.unread(file.at(1), "no check needs Unity's `" + name + "`", sanwise::Gap::harmless);
        return;
    }
    if (!asks_for(request, type->needed)) {
        host.unread(file.at(1), "the request left out fields; use " + request_for(name));
        return;
    }
    Listing& listing =
        arrays.try_emplace(address, Array{file.at(1), {}}).first->second.listings[type->name];
    read_page(host, file, answer, listing);
    listing.damaged = listing.damaged || sanwise::contains(request, "filter=");
    host.understood(file.at(1), "Dell Unity " + name + " of " + address);
}

} // namespace

std::string_view Object::operator[](std::string_view field) const {
    const auto found = fields.find(field);
    return found == fields.end() ? std::string_view() : found->second;
}

const Object& Listing::operator[](std::string_view id) const {
    static const Object none;
    const auto found = objects.find(id);
    return found == objects.end() ? none : found->second;
}

std::map<std::string, Array> read_answers(const Host& host, std::span<const File> files) {
    std::map<std::string, Array> arrays;
    dom::parser parser;
    for (const File& file : files) {
        try {
            read_answer(host, file, parser.parse(file.content.data(), file.content.size()), arrays);
        } catch (const simdjson::simdjson_error& error) {
            host.unread(file.at(1),
                        std::string("this is not one whole answer of a Unity: ") + error.what());
        }
    }
    return arrays;
}

std::string request_for(std::string_view type) {
    const Type& found = *find_type(type);
    return "GET /api/types/" + std::string(type) +
           "/instances?fields=" + std::string(found.needed) + (found.useful.empty() ? "" : ",") +
           std::string(found.useful);
}

} // namespace unity

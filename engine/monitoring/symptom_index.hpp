// Finds the few stored incidents that are worth reading, by a small sketch of each signature.
#pragma once

#include "engine/monitoring/profile.hpp"
#include "knowledge-base/incidents.hpp"

namespace sanwise::engine {

/// What tells the sketches of one plugin, version and options from all others.
std::string scheme_of(const Workspace& workspace, const Method& method);

std::string sketch_of(const Profile& profile);

/// An Error names the incident.
Profile stored_profile(const Host& host, const Method& method, kb::KnowledgeBase& base,
                       kb::Id incident);

struct Shortlist {
    std::map<kb::Id, std::vector<kb::Id>> incidents; // by symptom
    std::size_t symptoms = 0;                        // in the knowledge base
};

class SymptomIndex {
public:
    /// Incidents without a sketch of this scheme are sketched, but those sketches are not stored.
    SymptomIndex(const Host& host, const Method& method, const std::string& scheme,
                 kb::KnowledgeBase& base, const Profile& wanted, Notes& notes);

    /// The nearest incidents of somewhat more than `top` symptoms.
    [[nodiscard]] Shortlist shortlist(std::size_t top) const;

private:
    struct Entry {
        kb::Id incident;
        kb::Id symptom;
        float by_name;
        float by_kind;
    };

    void add_nearest(Shortlist& list, float Entry::*score, std::size_t symptoms,
                     std::size_t incidents) const;

    std::vector<Entry> entries_;
};

} // namespace sanwise::engine

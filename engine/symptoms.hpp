// Questions about the recorded symptoms, and changes to them.
#pragma once

#include "engine/workspace.hpp"
#include "knowledge-base/symptoms.hpp"

#include <map>

namespace sanwise::engine {

/// `since` and `until` are a date, a date and time, or an age such as `30d`. Both ends are inside,
/// and a time without a zone is UTC. Any of the three may be empty.
kb::IncidentFilter incident_filter(std::string_view since, std::string_view until,
                                   std::string component);

struct BaselineSummary {
    std::string name;
    std::size_t states = 0;
    std::string saved_at;
};

struct SymptomList {
    std::vector<kb::Symptom> symptoms;
    std::vector<BaselineSummary> baselines;
};

SymptomList list_symptoms(const Workspace& workspace, const kb::IncidentFilter& filter);
/// The best first.
std::vector<kb::Symptom> search_symptoms(const Workspace& workspace, std::string_view words,
                                         const kb::IncidentFilter& filter);

struct TopSymptoms {
    std::vector<kb::Symptom> by_count;
    std::vector<kb::Symptom> by_time_lost; // those whose lengths are known
    std::size_t symptoms = 0;              // these three are of all that pass the filter
    std::size_t incidents = 0;
    double seconds_lost = 0;
    std::map<kb::Id, std::vector<kb::Occurrence>> occurrences; // of those listed, if asked for
};

TopSymptoms top_symptoms(const Workspace& workspace, const kb::IncidentFilter& filter,
                         std::size_t count, bool with_occurrences = true);

struct SymptomHistory {
    kb::Symptom symptom;
    std::vector<kb::Occurrence> incidents; // those that pass the filter, the latest first
};

// In the rest, a symptom is named by its id or by its cause. Each change is made whole or not at
// all, and none creates a knowledge base.

using Names = std::vector<std::string>;

std::vector<SymptomHistory> symptom_histories(const Workspace& workspace, const Names& names,
                                              const kb::IncidentFilter& filter);

kb::Symptom edit_symptom(const Workspace& workspace, const std::string& name,
                         const kb::SymptomEdit& edit);
/// The first is kept, and then edited.
kb::Symptom merge_symptoms(const Workspace& workspace, const Names& names,
                           const kb::SymptomEdit& edit);

/// Returns the symptoms as they were.
std::vector<kb::Symptom> forget(const Workspace& workspace, const Names& symptoms,
                                const std::vector<kb::Id>& incidents, const Names& baselines);

} // namespace sanwise::engine

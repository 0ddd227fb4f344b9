// Recording incidents and healthy states, and reading them back.
#pragma once

#include "knowledge-base/incident.hpp"
#include "knowledge-base/knowledge_base.hpp"

#include <functional>

namespace sanwise::kb {

/// What `recall` compares. It is derived from the observation, and never exported.
struct Signature {
    std::string scheme; // the plugin and its version
    std::string bytes;
};

struct Diagnosed {
    std::string cause; // letter case and spacing do not tell two causes apart
    std::string fix;   // empty to leave the symptom's as it is
    bool proposed = false;
};

struct Recorded {
    Id symptom = 0;
    Id incident = 0;
    bool is_new_symptom = false;
    bool is_new_incident = false;
    std::string replaced_fix; // what the symptom's fix was, if it is another now
};

/// Stores an incident under the symptom of its cause. One that is already there stays as it is,
/// but takes a setting that is given. A diagnosis that is not `proposed` accepts the symptom, and
/// takes the incident away from any proposed one.
Recorded record(KnowledgeBase& base, const Diagnosed& diagnosed, const Incident& incident,
                const Signature& signature = {});

/// Its setting has the victims, but not the snapshot.
Incident read_incident(KnowledgeBase& base, Id incident);

/// A few incidents that may be the one of this cause, start and end: those of about its time, or
/// the latest undated ones if it has no date. Those of its cause come first, then proposed ones.
std::vector<Id> likely_duplicates(KnowledgeBase& base, const std::string& cause,
                                  std::optional<double> began, double ended);
/// The same incident under other causes.
std::vector<Id> twins_of(KnowledgeBase& base, Id incident);

Id symptom_of(KnowledgeBase& base, Id incident);
std::size_t count_symptoms(KnowledgeBase& base);

/// Visits the signatures of a scheme in the order of recording. The bytes are not aligned, and
/// last for one call. Returns the incidents that have no signature of this scheme.
std::vector<Id>
scan_signatures(KnowledgeBase& base, std::string_view scheme,
                const std::function<void(Id incident, Id symptom, std::string_view bytes)>& visit);

/// Replaces the signatures of those incidents that still exist.
void store_signatures(KnowledgeBase& base, std::string_view scheme,
                      const std::vector<std::pair<Id, std::string>>& signatures);

/// Replaces the baseline of that name.
void save_baseline(KnowledgeBase& base, const Baseline& baseline);
/// In the order of their names.
std::vector<Baseline> read_baselines(KnowledgeBase& base);
void forget_baseline(KnowledgeBase& base, const std::string& name);

struct ProblemReport {
    Id incident = 0;
    std::string cause;
    Id configuration = 0;
    std::vector<std::string> victims;
};

/// The incidents that have a configuration and victims.
std::vector<ProblemReport> problem_reports(KnowledgeBase& base);
std::string read_configuration(KnowledgeBase& base, Id configuration);

} // namespace sanwise::kb

#include "engine/symptoms.hpp"

#include "engine/knowledge.hpp"
#include "engine/monitoring/dates.hpp"
#include "knowledge-base/incidents.hpp"

#include <sanwise/text.hpp>

#include <fmt/core.h>

#include <cmath>
#include <ctime>

namespace sanwise::engine {
namespace {

// The first moment of what was typed, and the first after it.
std::pair<double, double> typed_moment(std::string_view typed, std::string_view option) {
    typed = trim_cell(typed);
    for (const auto& [unit, seconds] :
         {std::pair{'h', 3600.0}, {'d', seconds_a_day}, {'w', 7 * seconds_a_day}}) {
        if (const auto age = parse_integer<unsigned>(typed.substr(0, typed.size() - 1));
            age && typed.ends_with(unit)) {
            const double moment = static_cast<double>(std::time(nullptr)) - *age * seconds;
            return {moment, moment + 1};
        }
    }
    const auto written = parse_time(typed);
    if (!written || !written->date || written->order == DateOrder::unknown ||
        !written->day(written->order)) {
        throw Error(fmt::format("--{} takes a date with the year first, such as 2024-03-01, or an "
                                "age such as 30d, not `{}`",
                                option, typed));
    }
    const double start = *written->day(written->order) * seconds_a_day +
                         written->seconds.value_or(0) - written->offset.value_or(0);
    return {start, start + (written->seconds ? 1 : seconds_a_day)};
}

kb::Symptom named_symptom(kb::KnowledgeBase& base, const std::string& name) {
    auto id = parse_integer<kb::Id>(trim_cell(name));
    if (!id) {
        id = kb::symptom_with_cause(base, name);
    }
    if (!id) {
        throw Error(fmt::format(
            "no symptom has the id or the cause `{}`; see `sanwise symptoms list`", name));
    }
    return kb::read_symptom(base, *id);
}

// Each once, in the order given.
std::vector<kb::Symptom> named_symptoms(kb::KnowledgeBase& base, const Names& names) {
    std::vector<kb::Symptom> symptoms;
    for (const auto& name : names) {
        auto symptom = named_symptom(base, name);
        if (std::ranges::count(symptoms, symptom.id, &kb::Symptom::id) == 0) {
            symptoms.push_back(std::move(symptom));
        }
    }
    return symptoms;
}

template <class Key>
std::vector<kb::Symptom> highest(std::vector<kb::Symptom> symptoms, std::size_t count, Key key) {
    std::ranges::stable_sort(symptoms, std::greater(), key);
    symptoms.resize(std::min(count, symptoms.size()));
    return symptoms;
}

} // namespace

kb::IncidentFilter incident_filter(std::string_view since, std::string_view until,
                                   std::string component) {
    kb::IncidentFilter filter{.component = std::move(component)};
    if (!since.empty()) {
        filter.since = typed_moment(since, "since").first;
    }
    if (!until.empty()) {
        filter.before = typed_moment(until, "until").second;
    }
    if (filter.since && filter.before && *filter.before <= *filter.since) {
        throw Error(fmt::format("--until {} is before --since {}", until, since));
    }
    return filter;
}

SymptomList list_symptoms(const Workspace& workspace, const kb::IncidentFilter& filter) {
    SymptomList list;
    if (auto base = kb::KnowledgeBase::open(workspace.knowledge_base())) {
        list.symptoms = kb::list_symptoms(*base, filter);
        for (const auto& [name, states, saved_at] : kb::read_baselines(*base)) {
            list.baselines.push_back({name, states.size(), saved_at});
        }
    }
    return list;
}

std::vector<kb::Symptom> search_symptoms(const Workspace& workspace, std::string_view words,
                                         const kb::IncidentFilter& filter) {
    std::vector<kb::Symptom> found;
    if (auto base = kb::KnowledgeBase::open(workspace.knowledge_base())) {
        const auto passing = kb::list_symptoms(*base, filter);
        for (const kb::Id id : kb::search_symptoms(*base, words)) {
            std::ranges::copy(std::ranges::equal_range(passing, id, {}, &kb::Symptom::id),
                              std::back_inserter(found));
        }
    }
    return found;
}

TopSymptoms top_symptoms(const Workspace& workspace, const kb::IncidentFilter& filter,
                         std::size_t count, bool with_occurrences) {
    TopSymptoms top;
    auto base = kb::KnowledgeBase::open(workspace.knowledge_base());
    if (!base) {
        return top;
    }
    base->read([&] {
        auto all = kb::list_symptoms(*base, filter);
        top.symptoms = all.size();
        for (const kb::Symptom& symptom : all) {
            top.incidents += symptom.seen;
            top.seconds_lost += symptom.seconds_lost;
        }
        top.by_count = highest(all, count, [](const kb::Symptom& symptom) {
            return std::pair(symptom.seen, symptom.seconds_lost);
        });
        std::erase_if(all, [](const kb::Symptom& symptom) { return symptom.timed == 0; });
        top.by_time_lost = highest(all, count, &kb::Symptom::seconds_lost);
        for (const auto* ranking : {&top.by_count, &top.by_time_lost}) {
            for (const kb::Symptom& symptom : *ranking) {
                if (with_occurrences && !top.occurrences.contains(symptom.id)) {
                    top.occurrences[symptom.id] = kb::occurrences(*base, symptom.id, filter);
                }
            }
        }
    });
    return top;
}

std::vector<SymptomHistory> symptom_histories(const Workspace& workspace, const Names& names,
                                              const kb::IncidentFilter& filter) {
    auto base = open_existing(workspace);
    std::vector<SymptomHistory> histories;
    base.read([&] {
        for (const kb::Symptom& symptom : named_symptoms(base, names)) {
            histories.push_back({symptom, kb::occurrences(base, symptom.id, filter)});
        }
    });
    return histories;
}

kb::Symptom edit_symptom(const Workspace& workspace, const std::string& name,
                         const kb::SymptomEdit& edit) {
    auto base = open_existing(workspace);
    kb::Symptom symptom;
    base.transact([&] {
        const kb::Id id = named_symptom(base, name).id;
        kb::edit_symptom(base, id, edit);
        symptom = kb::read_symptom(base, id);
    });
    return symptom;
}

kb::Symptom merge_symptoms(const Workspace& workspace, const Names& names,
                           const kb::SymptomEdit& edit) {
    auto base = open_existing(workspace);
    kb::Symptom merged;
    base.transact([&] {
        const auto symptoms = named_symptoms(base, names);
        if (symptoms.size() < 2) {
            throw Error("`sanwise symptoms merge` needs two different symptoms, or more");
        }
        for (std::size_t i = 1; i < symptoms.size(); ++i) {
            kb::merge_symptom(base, symptoms[0].id, symptoms[i].id);
        }
        kb::edit_symptom(base, symptoms[0].id, edit);
        merged = kb::read_symptom(base, symptoms[0].id);
    });
    return merged;
}

std::vector<kb::Symptom> forget(const Workspace& workspace, const Names& symptoms,
                                const std::vector<kb::Id>& incidents, const Names& baselines) {
    auto base = open_existing(workspace);
    std::vector<kb::Symptom> forgotten;
    base.transact([&] {
        forgotten = named_symptoms(base, symptoms);
        for (const kb::Symptom& symptom : forgotten) {
            kb::forget_symptom(base, symptom.id);
        }
        for (const kb::Id incident : incidents) {
            kb::forget_incident(base, incident);
        }
        for (const auto& name : baselines) {
            kb::forget_baseline(base, name);
        }
    });
    return forgotten;
}

} // namespace sanwise::engine

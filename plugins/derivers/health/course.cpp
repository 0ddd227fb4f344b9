#include "course.hpp"

#include <algorithm>
#include <cmath>

namespace sanwise::health {

double Course::seconds() const {
    double total = 0;
    for (const Piece& piece : pieces_) {
        total += piece.length();
    }
    return total;
}

double Course::sum(double Piece::*end) const {
    double total = empty() ? missing_number : 0;
    for (const Piece& piece : pieces_) {
        total += piece.*end * piece.length();
    }
    return total;
}

std::vector<Piece>::const_iterator Course::first_after(double time) const {
    return std::ranges::upper_bound(pieces_, time, {}, &Piece::to);
}

// The best window starts or ends where a piece does.
Extreme Course::most_within(double width, double Piece::*end) const {
    std::vector<double> before(pieces_.size() + 1);
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
        before[i + 1] = before[i] + pieces_[i].*end * pieces_[i].length();
    }
    Extreme best;
    const auto consider = [&](std::size_t first, std::size_t last, Span window) {
        const Piece& head = pieces_[first];
        const Piece& tail = pieces_[last];
        const double amount = before[last + 1] - before[first] -
                              head.*end * std::max(0.0, window.from - head.from) -
                              tail.*end * std::max(0.0, tail.to - window.to);
        if (std::isnan(best.value) || amount > best.value * (1 + 1e-9)) {
            best = {amount, {head.from, tail.to}, tail.reading};
        }
    };
    for (std::size_t i = 0, first = 0, last = 0; i < pieces_.size(); ++i) {
        const Piece& piece = pieces_[i];
        while (first < i && pieces_[first].to <= piece.to - width) {
            ++first;
        }
        last = std::max(last, i);
        while (last + 1 < pieces_.size() && pieces_[last + 1].from < piece.from + width) {
            ++last;
        }
        if (piece.*end != 0 || i == 0) {
            consider(first, i, {piece.to - width, piece.to});
            consider(i, last, {piece.from, piece.from + width});
        }
    }
    return best;
}

Extreme Course::highest_mean(double width) const {
    width = std::min(width, seconds());
    Extreme best = most_within(width);
    best.value = width > 0 ? best.value / width : mean();
    return best;
}

// Each piece is tried as the lowest of its stretch.
Extreme Course::sustained(double width) const {
    Extreme best;
    std::vector<std::size_t> rising;
    std::size_t start = 0; // of the pieces since the last gap
    for (std::size_t i = 0; i <= pieces_.size(); ++i) {
        const bool breaks = i == pieces_.size() || (i > 0 && pieces_[i].from > pieces_[i - 1].to);
        while (!rising.empty() && (breaks || pieces_[rising.back()].low >= pieces_[i].low)) {
            const double level = pieces_[rising.back()].low;
            rising.pop_back();
            const Span span{pieces_[rising.empty() ? start : rising.back() + 1].from,
                            pieces_[i - 1].to};
            if (span.to - span.from >= width && !(level < best.value)) {
                best = {level, span, pieces_[i - 1].reading};
            }
        }
        start = breaks ? i : start;
        rising.push_back(i);
    }
    return best;
}

double Course::mean(Span span) const {
    double total = 0;
    double time = 0;
    for (auto piece = first_after(span.from); piece != pieces_.end() && piece->from < span.to;
         ++piece) {
        const double overlap = std::min(piece->to, span.to) - std::max(piece->from, span.from);
        total += piece->low * overlap;
        time += overlap;
    }
    if (time > 0) {
        return total / time;
    }
    return empty() || seconds() > 0 ? sum() / seconds() : pieces_.back().low;
}

double Course::usual() const {
    std::vector<std::pair<double, double>> levels;
    double time = 0;
    for (const Piece& piece : pieces_) {
        if (piece.low != 0) {
            levels.emplace_back(piece.low, piece.length());
            time += piece.length();
        }
    }
    std::ranges::sort(levels);
    double below = 0;
    for (const auto& [level, length] : levels) {
        below += length;
        if (4 * below >= time) {
            return level;
        }
    }
    return empty() ? missing_number : 0;
}

std::size_t Course::longest_run() const {
    std::size_t longest = 0;
    std::size_t run = 0;
    for (const Piece& piece : pieces_) {
        run = piece.low > 0 ? run + 1 : 0;
        longest = std::max(longest, run);
    }
    return longest;
}

bool Course::rises_within(Span span) const {
    for (auto piece = first_after(span.from); piece != pieces_.end() && piece->from < span.to;
         ++piece) {
        if (piece->low > 0) {
            return true;
        }
    }
    return false;
}

double Course::remove_during(const Course& other) {
    double removed = 0;
    std::erase_if(pieces_, [&](const Piece& piece) {
        const bool goes = piece.high > 0 && other.rises_within({piece.from, piece.to});
        removed += goes ? piece.low * piece.length() : 0;
        return goes;
    });
    return removed;
}

Course Course::scaled(double factor) const {
    Course result = std::isfinite(factor) ? *this : Course();
    for (Piece& piece : result.pieces_) {
        piece.low *= factor;
        piece.high *= factor;
    }
    return result;
}

} // namespace sanwise::health

// Times Ei in Boost.Math and MPFR. `timing.py` describes the input and output.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <limits>
#include <string>
#include <vector>

#include <boost/math/special_functions/expint.hpp>
#include <boost/version.hpp>
#include <mpfr.h>

template <class Function> void measure(Function ei) {
    using Clock = std::chrono::steady_clock;
    std::vector<double> arguments;
    for (double x; std::fread(&x, sizeof x, 1, stdin) == 1;) arguments.push_back(x);
    std::vector<double> values(arguments.size());

    double best = std::numeric_limits<double>::infinity();
    const auto deadline = Clock::now() + std::chrono::milliseconds(50);
    do {
        const auto start = Clock::now();
        std::transform(arguments.begin(), arguments.end(), values.begin(), ei);
        best = std::min(best, std::chrono::duration<double>(Clock::now() - start).count());
    } while (Clock::now() < deadline);

    std::fwrite(&best, sizeof best, 1, stdout);
    std::fwrite(values.data(), sizeof(double), values.size(), stdout);
}

int main(int argc, char **argv) {
    namespace policies = boost::math::policies;
    const std::string job = argc == 2 ? argv[1] : "";
    if (job == "boost") {
        measure([](double x) { return boost::math::expint(x); });
    } else if (job == "boost-double") {
        const policies::policy<policies::promote_double<false>> no_promotion;
        measure([&](double x) { return boost::math::expint(x, no_promotion); });
    } else if (job == "mpfr") {
        MPFR_DECL_INIT(number, 53);
        measure([&](double x) {
            mpfr_set_d(number, x, MPFR_RNDN);
            mpfr_eint(number, number, MPFR_RNDN);
            return mpfr_get_d(number, MPFR_RNDN);
        });
    } else if (job == "versions") {
        std::printf("Boost %d.%d and MPFR %s (g++ %s, -O3)", BOOST_VERSION / 100000,
                    BOOST_VERSION / 100 % 1000, mpfr_get_version(), __VERSION__);
    } else {
        std::fputs("usage: ei_peers boost|boost-double|mpfr|versions\n", stderr);
        return 2;
    }
}

// C++17: a 2D world, a sweep and a list of pairs on the program's own pool of threads.

#include <collide8.h>

#include <condition_variable>
#include <cstdlib>
#include <deque>
#include <functional>
#include <iostream>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace {

void expect(bool holds, const char *what) {
    if (!holds) {
        std::cerr << "not so: " << what << '\n';
        std::exit(1);
    }
}

void check(c8Status status) { expect(status == C8_OK, c8_last_error()); }

class Pool {
public:
    explicit Pool(size_t count) {
        for (size_t i = 0; i < count; i++) threads.emplace_back([this] { serve(); });
    }

    ~Pool() {
        {
            std::lock_guard lock(mutex);
            is_closing = true;
        }
        changed.notify_all();
        for (auto &thread : threads) thread.join();
    }

    c8Executor executor() {
        auto run = [](void *pool, size_t count, c8Job job, void *jobs) {
            static_cast<Pool *>(pool)->run(count, [=](size_t index) { job(jobs, index); });
        };
        return {this, threads.size(), run};
    }

    size_t jobs_done() {
        std::lock_guard lock(mutex);
        return done;
    }

private:
    void run(size_t count, const std::function<void(size_t)> &job) {
        std::unique_lock lock(mutex);
        const size_t goal = done + count;
        for (size_t index = 0; index < count; index++) queue.emplace_back([&job, index] { job(index); });
        changed.notify_all();
        changed.wait(lock, [&] { return done == goal; });
    }

    void serve() {
        std::unique_lock lock(mutex);
        while (changed.wait(lock, [this] { return is_closing || !queue.empty(); }), !queue.empty()) {
            const auto task = std::move(queue.back());
            queue.pop_back();
            lock.unlock();
            task();
            lock.lock();
            done++;
            changed.notify_all();
        }
    }

    std::mutex mutex;
    std::condition_variable changed;
    std::deque<std::function<void()>> queue;
    size_t done = 0;
    bool is_closing = false;
    std::vector<std::thread> threads;
};

// Each touches the next in its row, and no other.
constexpr size_t SIDE = 200, COUNT = SIDE * SIDE, PAIRS = SIDE * (SIDE - 1);

struct Particle {
    float position[2];
    uint32_t shape;
    c8ColliderId id;
};

std::vector<Particle> rows() {
    std::vector<Particle> all;
    for (size_t i = 0; i < COUNT; i++) all.push_back({{0.75f * float(i % SIDE), 2.0f * float(i / SIDE)}, 0, 0});
    return all;
}

uint64_t world_checksum(const c8Shape *ball, const c8Executor *executor) {
    c8World *made;
    check(c8_world_create(2, &made));
    const std::unique_ptr<c8World, decltype(&c8_world_destroy)> world(made, c8_world_destroy);
    check(c8_world_set_executor(made, executor));
    auto particles = rows();
    for (auto &particle : particles) check(c8_world_insert(made, ball, c8Pose{}, nullptr, &particle.id));
    check(c8_world_set_poses(made, C8_FIELD(particles, id), {C8_FIELD(particles, position), {}}, COUNT));
    check(c8_world_update(made));

    c8Output events{};
    expect(c8_world_events(made, &events) == C8_SHORT_BUFFER && events.count == PAIRS, "each pair begins");
    uint64_t checksum;
    check(c8_world_checksum(made, &checksum));
    return checksum;
}

void find_depths(const c8Shape *ball, const c8Executor *executor) {
    c8Colliders *colliders;
    c8Sweep *sweep;
    check(c8_colliders_create(2, &ball, 1, &colliders));
    check(c8_sweep_create(2, &sweep));
    check(c8_colliders_set_executor(colliders, executor));
    check(c8_sweep_set_executor(sweep, executor));
    const auto particles = rows();
    check(c8_colliders_set(colliders, C8_FIELD(particles, shape), {C8_FIELD(particles, position), {}}, COUNT));

    std::vector<c8Aabb> bounds(COUNT);
    c8Output bounds_list = C8_OUTPUT(bounds.data(), bounds.size());
    check(c8_colliders_bounds(colliders, &bounds_list));
    const c8Boxes boxes{C8_FIELD(bounds, min), C8_FIELD(bounds, max), {}, COUNT};
    const c8Pair *pairs;
    size_t count;
    check(c8_sweep_pairs(sweep, &boxes, nullptr, &pairs, &count));
    expect(count == PAIRS, "the sweep finds each pair");

    std::vector<c8Gap> gaps(count);
    c8Output gap_list = C8_OUTPUT(gaps.data(), gaps.size());
    check(c8_colliders_signed_distance(colliders, pairs, count, 1, &gap_list));
    for (const auto &gap : gaps) expect(gap.distance == -0.25f, "each pair is a quarter deep");
    c8_sweep_destroy(sweep);
    c8_colliders_destroy(colliders);
}

}  // namespace

int main() {
    Pool pool(3);
    const c8Executor executor = pool.executor();
    c8Shape *ball;
    check(c8_shape_create_ball(2, 0.5f, &ball));
    expect(world_checksum(ball, &executor) == world_checksum(ball, nullptr), "the threads change no bit");
    const size_t of_the_world = pool.jobs_done();
    find_depths(ball, &executor);
    expect(0 < of_the_world && of_the_world < pool.jobs_done(), "the pool does the work");
    std::cout << pool.jobs_done() << " jobs found " << PAIRS << " pairs, twice\n";
    c8_shape_destroy(ball);
}

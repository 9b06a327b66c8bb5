// A game loop in C99: crates fall on a floor, a player walks into them, and a frame is rolled back.

#include <collide8.h>
#include <stdio.h>
#include <stdlib.h>

#define CRATES 64
#define MAX_POINTS (8 * CRATES)

#define TRY(call)                                                \
    do {                                                         \
        if ((call) != C8_OK) {                                   \
            fprintf(stderr, "%s: %s\n", #call, c8_last_error()); \
            exit(1);                                             \
        }                                                        \
    } while (0)

#define EXPECT(condition)                                  \
    do {                                                   \
        if (!(condition)) {                                \
            fprintf(stderr, "not so: %s\n", #condition);   \
            exit(1);                                       \
        }                                                  \
    } while (0)

// The engine's own struct, which the library reads in place.
typedef struct Crate {
    char name;
    float position[3];
    float fall_speed;
    c8ColliderId id;
} Crate;

static Crate crates[CRATES];

static void add_level(c8World *world) {
    const float corners[4][3] = {{-50, 0, -50}, {50, 0, -50}, {50, 0, 50}, {-50, 0, 50}};
    const uint32_t triangles[2][3] = {{0, 2, 1}, {0, 3, 2}};
    const c8Strided vertices = {corners, 0}, indices = {triangles, 0};
    const c8Pose origin = {.position = {0, 0, 0}};
    c8Shape *floor;
    c8ColliderOptions options;
    c8ColliderId id;
    TRY(c8_shape_create_mesh(vertices, 4, indices, 2, NULL, &floor));
    TRY(c8_collider_options_default(&options, sizeof options));
    options.flags = C8_FIXED;
    options.user_data = CRATES;
    TRY(c8_world_insert(world, floor, origin, &options, &id));
    c8_shape_destroy(floor);
}

static void add_crates(c8World *world) {
    const float half_extents[3] = {0.5f, 0.5f, 0.5f};
    c8Shape *box;
    c8ColliderOptions options;
    TRY(c8_shape_create_box(3, half_extents, 0, &box));
    TRY(c8_collider_options_default(&options, sizeof options));
    for (int i = 0; i < CRATES; i++) {
        const Crate crate = {.position = {2.0f * (float)(i % 8), 1 + 0.125f * (float)(i % 5), 2.0f * (float)(i / 8)}};
        const c8Pose pose = {.position = {crate.position[0], crate.position[1], crate.position[2]}};
        crates[i] = crate;
        options.user_data = (uint64_t)i;
        TRY(c8_world_insert(world, box, pose, &options, &crates[i].id));
    }
    c8_shape_destroy(box);
}

// Lets the crates fall, and lifts those that have gone into the floor. Gives the number of pairs that began.
static size_t step(c8World *world) {
    static c8Manifold manifolds[CRATES];
    static c8Point points[MAX_POINTS];
    static c8Event events[CRATES];
    c8Output manifold_list = C8_OUTPUT(manifolds, CRATES), point_list = C8_OUTPUT(points, MAX_POINTS);
    c8Output event_list = C8_OUTPUT(events, CRATES);
    const c8Strided ids = C8_FIELD(crates, id);
    const c8Poses poses = {C8_FIELD(crates, position), {NULL, 0}};
    size_t begun = 0;

    for (int i = 0; i < CRATES; i++) {
        crates[i].fall_speed += 0.003f;
        crates[i].position[1] -= crates[i].fall_speed;
    }
    TRY(c8_world_set_poses(world, ids, poses, CRATES));
    TRY(c8_world_update(world));
    TRY(c8_world_contacts(world, &manifold_list, &point_list));
    for (size_t i = 0; i < manifold_list.count; i++) {
        Crate *crate = &crates[manifolds[i].b.user_data];
        EXPECT(manifolds[i].a.user_data == CRATES && manifolds[i].point_count == 4 && manifolds[i].normal[1] == 1);
        crate->position[1] -= points[manifolds[i].first_point].separation;
        crate->fall_speed = 0;
    }
    TRY(c8_world_events(world, &event_list));
    for (size_t i = 0; i < event_list.count; i++) {
        begun += events[i].is_begin;
    }
    return begun;
}

static void walk_into_a_crate(const c8World *world) {
    const float feet[3] = {0, -0.6f, 0}, head[3] = {0, 0.6f, 0}, motion[3] = {0.1f, -0.05f, 0};
    const c8Pose start = {.position = {-3, 1, 0}};
    const c8Strided motions = {motion, 0};
    c8Shape *capsule;
    c8Character *player;
    c8Movement movement;
    c8Output output = C8_OUTPUT(&movement, 1);
    TRY(c8_shape_create_capsule(3, feet, head, 0.3f, &capsule));
    TRY(c8_character_create(capsule, start, NULL, &player));
    for (int frame = 0; frame < 40; frame++) {
        TRY(c8_world_move_characters(world, NULL, &player, motions, 1, &output));
    }
    EXPECT(movement.ground.user_data == CRATES && movement.hits[0].collider.id == crates[0].id);
    EXPECT(movement.pose.position[0] > -0.811f && movement.pose.position[0] < -0.809f);
    c8_character_destroy(player);
    c8_shape_destroy(capsule);
}

static void save_and_load(const c8World *world) {
    size_t size;
    uint64_t before, after;
    uint8_t *bytes;
    c8World *loaded;
    EXPECT(c8_world_snapshot(world, NULL, 0, &size) == C8_SHORT_BUFFER);
    bytes = malloc(size);
    TRY(c8_world_snapshot(world, bytes, size, &size));
    EXPECT(c8_world_create_from_snapshot(3, bytes, size - 1, &loaded) == C8_INVALID_SNAPSHOT && loaded == NULL);
    TRY(c8_world_create_from_snapshot(3, bytes, size, &loaded));
    TRY(c8_world_checksum(world, &before));
    TRY(c8_world_checksum(loaded, &after));
    EXPECT(before == after);
    c8_world_destroy(loaded);
    free(bytes);
}

int main(void) {
    c8World *world, *confirmed;
    const c8Ray down = {{2, 5, 2}, {0, -8, 0}};
    c8Hit hit;
    c8Output hits = C8_OUTPUT(&hit, 1);
    uint64_t saved, restored;
    size_t begun = 0;

    EXPECT(c8_version() >= C8_VERSION);
    TRY(c8_world_create(3, &world));
    add_level(world);
    add_crates(world);
    for (int frame = 0; frame < 60; frame++) {
        begun += step(world);
    }
    TRY(c8_world_cast_rays(world, NULL, &down, 1, &hits));
    EXPECT(begun == CRATES && hit.collider.user_data == 9 && hit.point[1] > 0.99f && hit.point[1] < 1);
    walk_into_a_crate(world);
    save_and_load(world);

    TRY(c8_world_clone(world, &confirmed));
    TRY(c8_world_checksum(world, &saved));
    TRY(c8_world_remove(world, crates[5].id));
    EXPECT(c8_world_remove(world, crates[5].id) == C8_STALE_ID);
    TRY(c8_world_copy_from(world, confirmed));
    TRY(c8_world_checksum(world, &restored));
    EXPECT(saved == restored);

    printf("%d crates have landed, and the world's checksum is %016llx\n", (int)begun, (unsigned long long)saved);
    c8_world_destroy(confirmed);
    c8_world_destroy(world);
    return 0;
}

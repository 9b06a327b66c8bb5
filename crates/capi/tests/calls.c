// The calls that the examples leave out, with answers from geometry, and every kind of bad input.

#include <collide8.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static int failures;

#define EXPECT(condition)                                                                  \
    do {                                                                                   \
        if (!(condition)) {                                                                \
            fprintf(stderr, "line %d: %s (%s)\n", __LINE__, #condition, c8_last_error()); \
            failures++;                                                                    \
        }                                                                                  \
    } while (0)
#define OK(call) EXPECT((call) == C8_OK)
#define FAILS(call, status, words) EXPECT((call) == (status) && strstr(c8_last_error(), words))
#define NEAR(value, expected) EXPECT(fabs((double)(value) - (expected)) < 1e-4)
#define PACKED(items) ((c8Strided){(items), 0})
#define UNTURNED(positions) ((c8Poses){PACKED(positions), {NULL, 0}})
#define AT(x, y, z) ((c8Pose){.position = {(x), (y), (z)}})

static const float ONES[3] = {1, 1, 1}, UP[3] = {0, 1, 0};

// Drops a ray on a shape at the origin from y = 9, and destroys the shape.
static void expect_top(uint32_t dimension, c8Shape *shape, float x, double height, uint32_t material) {
    const c8Ray ray = {{x, 9, x}, {0, -10, 0}};
    c8World *world;
    c8ColliderId id;
    c8Hit hit;
    c8Output hits = C8_OUTPUT(&hit, 1);
    OK(c8_world_create(dimension, &world));
    OK(c8_world_insert(world, shape, AT(0, 0, 0), NULL, &id));
    c8_shape_destroy(shape);
    OK(c8_world_cast_rays(world, NULL, &ray, 1, &hits));
    EXPECT(hit.collider.id == id && hit.part.material == material);
    NEAR(hit.point[1], height);
    c8_world_destroy(world);
}

static void shapes(void) {
    const float radii[3] = {1, 2, 3}, heights[6] = {1, 1, 1, 3, 3, 3};
    const float outline[5][2] = {{-1, 0}, {1, 0}, {1, 4}, {0, 2}, {-1, 4}};
    const uint32_t size[3] = {4, 4, 4};
    const uint16_t materials[5] = {7, 8, 9, 10, 11};
    const c8Cell cell = {{0, 2, 0}, 5};
    c8SurfaceOptions options;
    c8Shape *shape, *part;
    c8Child child = {NULL, {.position = {0, 3, 0}}, 6};
    c8Aabb bounds;

    OK(c8_shape_create_ellipsoid(3, radii, &shape));
    expect_top(3, shape, 0, 2, 0);
    OK(c8_shape_create_half_space(2, UP, &shape));
    expect_top(2, shape, 5, 0, 0);
    OK(c8_shape_create_cone(1, 1, 0, &shape));
    expect_top(3, shape, 0.5f, 1 - sqrt(2), 0);
    OK(c8_shape_create_hull(2, PACKED(outline), 5, 0.5f, &shape));
    expect_top(2, shape, 0, 4.5, 0);
    OK(c8_shape_create_outline(PACKED(outline), 5, &shape));
    expect_top(2, shape, 0.5f, 3, 0);
    OK(c8_shape_create_grid(3, size, ONES, &cell, 1, &shape));
    expect_top(3, shape, 0.5f, 3, 5);

    OK(c8_surface_options_default(&options, sizeof options));
    options.materials = materials;
    options.sides = C8_SIDES_SOLID;
    OK(c8_shape_create_height_field(heights, 2, 3, 1, 1, &options, &shape));
    expect_top(3, shape, 0.25f, 1.5, 7);
    OK(c8_shape_create_chain(PACKED(outline), 5, true, &options, &shape));
    expect_top(2, shape, 0.5f, 3, 9);
    FAILS(c8_shape_create_chain(PACKED(outline), 5, false, &options, &shape), C8_INVALID_ARGUMENT, "chain");

    OK(c8_shape_create_cylinder(2, 1, &part));
    child.shape = part;
    OK(c8_shape_create_compound(3, &child, 1, &shape));
    expect_top(3, shape, 0, 5, 6);
    FAILS(c8_shape_create_compound(2, &child, 1, &shape), C8_INVALID_ARGUMENT, "child 0: the shape is of the other");
    c8_shape_destroy(part);

    OK(c8_shape_create_box(3, ONES, 0, &part));
    OK(c8_shape_create_scaled(part, radii, &shape));
    OK(c8_shape_bounds(shape, AT(0, 0, 1), &bounds));
    NEAR(bounds.max[2], 4);
    c8_shape_destroy(shape);
    c8_shape_destroy(part);
}

static void bodies_and_contacts(const c8Shape *box) {
    const float impulses[2][2] = {{1, 2}, {3, NAN}}, place[2] = {0, 1.5f}, quarter_turn[2] = {0, 1};
    const double far[2] = {1e7, 0.125};
    c8World *world;
    c8ColliderId floor, arm, hand;
    c8BodyId body;
    c8Manifold manifolds[4];
    c8Point points[8];
    c8Output manifold_list = C8_OUTPUT(manifolds, 4), point_list = C8_OUTPUT(points, 1);
    c8Pose pose;

    OK(c8_world_create(2, &world));
    OK(c8_world_insert(world, box, AT(0, 0, 0), NULL, &floor));
    OK(c8_world_insert(world, box, AT(0, 0, 0), NULL, &arm));
    OK(c8_world_insert(world, box, AT(0, 0, 0), NULL, &hand));
    OK(c8_world_set_flag(world, floor, C8_FIXED, true));
    OK(c8_world_set_user_data(world, arm, 42));
    OK(c8_world_insert_body(world, AT(0, 0, 0), &body));
    OK(c8_world_attach(world, arm, body, AT(0, 0, 0)));
    OK(c8_world_attach(world, hand, body, AT(1, 0, 0)));
    OK(c8_world_set_body_poses(world, PACKED(&body), (c8Poses){PACKED(place), PACKED(quarter_turn)}, 1));
    OK(c8_world_pose(world, hand, &pose));
    EXPECT(pose.position[0] == 0 && pose.position[1] == 2.5f && pose.rotation[1] == 1);

    OK(c8_world_update(world));
    FAILS(c8_world_contacts(world, &manifold_list, &point_list), C8_SHORT_BUFFER, "room for 1, but there are 2");
    EXPECT(manifold_list.count == 1 && point_list.count == 2 && manifolds[0].b.user_data == 42);
    FAILS(c8_world_store_impulses(world, PACKED(impulses), 2), C8_INVALID_ARGUMENT, "impulse 1");
    FAILS(c8_world_store_impulses(world, PACKED(impulses), 1), C8_INVALID_ARGUMENT, "2 points, but 1");
    OK(c8_world_store_impulses(world, PACKED(((const float[]){1, 2, 3, 4})), 2));
    OK(c8_world_update(world));
    point_list.capacity = 8;
    OK(c8_world_contacts(world, &manifold_list, &point_list));
    EXPECT(points[1].impulse[1] == 4 && points[1].impulse[2] == 0 && points[1].separation == -0.5f);

    OK(c8_world_set_ignored(world, floor, arm, true));
    OK(c8_world_update(world));
    OK(c8_world_contacts(world, &manifold_list, &point_list));
    EXPECT(manifold_list.count == 0);

    OK(c8_world_set_far_poses(world, PACKED(&floor), UNTURNED(far), 1));
    OK(c8_world_set_origin(world, (const double[]){1e7 - 0.25, 0}));
    OK(c8_world_pose(world, floor, &pose));
    EXPECT(pose.position[0] == 0.25f && pose.position[1] == 0.125f);
    OK(c8_world_remove_body(world, body));
    FAILS(c8_world_attach(world, floor, body, AT(0, 0, 0)), C8_STALE_ID, "body");
    c8_world_destroy(world);
}

static void queries(const c8Shape *box) {
    const float left[2] = {-4, 0}, right[2] = {4, 0}, inside[2] = {1.5f, 0};
    const c8ShapeCast cast = {box, {.position = {-6, 0, 0}}, {8, 0, 0}, C8_START_REPORT};
    const c8Aabb boxes[2] = {{{5, 5, 0}, {6, 6, 0}}, {{1, 1, 0}, {1, 1, 0}}};
    c8World *world;
    c8ColliderId wall, bullet;
    c8ColliderOptions swept;
    c8QueryOptions options;
    c8Hit hit;
    c8Overlap overlap;
    c8Nearest nearest;
    c8SweptHit swept_hit;
    c8Output hits = C8_OUTPUT(&hit, 1), overlaps = C8_OUTPUT(&overlap, 1), nearests = C8_OUTPUT(&nearest, 1);
    c8Output swept_hits = C8_OUTPUT(&swept_hit, 1);

    OK(c8_world_create(2, &world));
    OK(c8_world_insert(world, box, AT(0, 0, 0), NULL, &wall));
    OK(c8_world_cast_shapes(world, NULL, &cast, 1, &hits));
    EXPECT(hit.collider.id == wall && hit.normal[0] == -1 && hit.part.piece == C8_NO_PIECE);
    NEAR(hit.fraction, 0.5);
    OK(c8_world_overlap_boxes(world, NULL, boxes, 2, &overlaps));
    EXPECT(overlaps.count == 1 && overlap.query == 1);
    OK(c8_world_overlap_shapes(world, NULL, &box, UNTURNED(inside), 1, &overlaps));
    EXPECT(overlaps.count == 1 && overlap.collider.id == wall);
    OK(c8_world_closest_points(world, NULL, PACKED(left), 1, 9, &nearests));
    EXPECT(nearest.distance == 3 && nearest.point[0] == -1);
    OK(c8_world_signed_distances(world, NULL, &box, UNTURNED(inside), 1, 1, &nearests));
    EXPECT(nearest.distance == -0.5f && nearest.normal[0] == 1);

    OK(c8_query_options_default(&options, sizeof options));
    options.flags = C8_QUERY_FILTERED;
    options.filter.mask = 2;
    OK(c8_world_set_filter(world, wall, (c8Filter){1, UINT64_MAX}));
    OK(c8_world_cast_shapes(world, &options, &cast, 1, &hits));
    EXPECT(hit.collider.id == 0);

    OK(c8_collider_options_default(&swept, sizeof swept));
    swept.flags = C8_SWEPT;
    OK(c8_world_insert(world, box, AT(-4, 0, 0), &swept, &bullet));
    OK(c8_world_update(world));
    OK(c8_world_set_poses(world, PACKED(&bullet), UNTURNED(right), 1));
    OK(c8_world_update(world));
    OK(c8_world_swept_hits(world, &swept_hits));
    EXPECT(swept_hits.count == 1 && swept_hit.b.id == bullet);
    NEAR(swept_hit.fraction, 0.25);
    c8_world_destroy(world);
}

static void pairs(const c8Shape *box) {
    const float places[3][2] = {{0, 0}, {1.5f, 0}, {0, 6}}, ends[3][2] = {{0, 0}, {1.5f, 0}, {0, -2}};
    const float translations[2][2] = {{1, 0}, {0, -8}};
    const uint32_t indices[3] = {0, 0, 0};
    const c8Pair list[2] = {{0, 1}, {0, 2}}, with_ray = {2, 0}, beyond = {0, 3};
    const c8Ray ray = {{0, 9, 0}, {0, -4, 0}};
    c8Colliders *colliders;
    bool overlaps[2];
    c8Gap gaps[2];
    c8PairHit hits[2];
    c8Impact impacts[2];
    c8PairManifold manifolds[2];
    c8Point points[4];
    c8Output overlap_list = C8_OUTPUT(overlaps, 2), gap_list = C8_OUTPUT(gaps, 2), hit_list = C8_OUTPUT(hits, 2);
    c8Output impact_list = C8_OUTPUT(impacts, 2), manifold_list = C8_OUTPUT(manifolds, 2);
    c8Output point_list = C8_OUTPUT(points, 4);

    OK(c8_colliders_create(2, &box, 1, &colliders));
    OK(c8_colliders_set(colliders, PACKED(indices), UNTURNED(places), 3));
    OK(c8_colliders_overlap(colliders, list, 2, &overlap_list));
    EXPECT(overlaps[0] && !overlaps[1]);
    OK(c8_colliders_distance(colliders, list, 2, &gap_list));
    EXPECT(gaps[0].distance == 0 && gaps[1].distance == 4 && gaps[1].normal[1] == 1);
    OK(c8_colliders_manifolds(colliders, list, 2, 0, &manifold_list, &point_list));
    EXPECT(manifold_list.count == 1 && manifolds[0].pair.b == 1 && points[1].separation == -0.5f);
    OK(c8_colliders_cast_shapes(colliders, list, PACKED(translations), 2, C8_START_MISS, &hit_list));
    EXPECT(!hits[0].is_hit && hits[1].is_hit);
    NEAR(hits[1].fraction, 0.5);
    OK(c8_colliders_cast_rays(colliders, &with_ray, 1, &ray, 1, &hit_list));
    NEAR(hits[0].point[1], 7);
    OK(c8_colliders_time_of_impact(colliders, UNTURNED(ends), list, 2, &impact_list));
    EXPECT(impacts[0].started_in_overlap && impacts[1].is_hit);
    NEAR(impacts[1].fraction, 0.5);
    FAILS(c8_colliders_overlap(colliders, &beyond, 1, &overlap_list), C8_INVALID_ARGUMENT, "3");
    FAILS(c8_colliders_set(colliders, PACKED(&beyond.b), UNTURNED(places), 1), C8_INVALID_ARGUMENT, "shape index");
    c8_colliders_destroy(colliders);
}

static void characters(const c8Shape *box) {
    const float fall[2] = {0, -3};
    c8World *world;
    c8Shape *tall;
    c8ColliderId shelf, roof;
    c8ColliderOptions one_way;
    c8CharacterOptions options;
    c8Character *player, *copy;
    c8Movement movement;
    c8Output output = C8_OUTPUT(&movement, 1);
    bool has_room;

    OK(c8_world_create(2, &world));
    OK(c8_collider_options_default(&one_way, sizeof one_way));
    one_way.one_way[1] = 1;
    OK(c8_world_insert(world, box, AT(0, 0, 0), &one_way, &shelf));
    OK(c8_world_insert(world, box, AT(0, 5, 0), NULL, &roof));
    OK(c8_character_options_default(&options, sizeof options));
    options.step_height = -1;
    FAILS(c8_character_create(box, AT(0, 2.5f, 0), &options, &player), C8_INVALID_ARGUMENT, "step height");
    OK(c8_character_create(box, AT(0, 2.5f, 0), NULL, &player));
    OK(c8_world_move_characters(world, NULL, &player, PACKED(fall), 1, &output));
    EXPECT(movement.ground.id == shelf);
    NEAR(movement.pose.position[1], 2.01);

    OK(c8_shape_create_box(2, (const float[]){1, 2}, 0, &tall));
    OK(c8_world_reshape_character(world, NULL, player, tall, &has_room));
    EXPECT(!has_room);
    OK(c8_character_clone(player, &copy));
    OK(c8_character_set_dropping(copy, true));
    OK(c8_world_move_characters(world, NULL, &copy, PACKED(fall), 1, &output));
    EXPECT(movement.ground.id == 0 && movement.pose.position[1] < -0.9f);
    FAILS(c8_character_set_pose(copy, AT(NAN, 0, 0), false), C8_INVALID_ARGUMENT, "NaN");
    c8_character_destroy(copy);
    c8_character_destroy(player);
    c8_shape_destroy(tall);
    c8_world_destroy(world);
}

static void bad_input(const c8Shape *box) {
    const float places[2][2] = {{1, 1}, {NAN, 0}};
    const c8Ray rays[2] = {{{NAN, 0, 0}, {1, 0, 0}}, {{-3, 0, 0}, {4, 0, 0}}};
    const c8Executor idle = {NULL, 4, NULL};
    const c8Boxes boxes = {PACKED(places), PACKED(places), {NULL, 0}, 2};
    c8World *world;
    c8Shape *shape;
    c8Sweep *sweep;
    c8ColliderId ids[2];
    c8ColliderOptions options = {0};
    const c8Pair *found;
    size_t count;
    uint64_t before, after;
    // A program whose header is newer than the library.
    struct { c8Hit hit; uint64_t added; } hits[2];
    c8Output output = C8_OUTPUT(hits, 2), too_small = {hits, 4, 2, 0};

    FAILS(c8_world_create(4, &world), C8_INVALID_ARGUMENT, "4 is neither 2 nor 3");
    FAILS(c8_world_create(2, NULL), C8_NULL_POINTER, "null");
    FAILS(c8_world_update(NULL), C8_NULL_POINTER, "the world is null");
    FAILS(c8_shape_create_ball(2, NAN, &shape), C8_INVALID_ARGUMENT, "NaN");
    FAILS(c8_shape_create_box(2, NULL, 0, &shape), C8_NULL_POINTER, "half_extents");
    FAILS(c8_shape_create_hull(2, PACKED(places), (size_t)-1, 0, &shape), C8_INVALID_ARGUMENT, "too large a count");
    FAILS(c8_shape_create_height_field(ONES, 0, 0, 1, 1, NULL, &shape), C8_INVALID_ARGUMENT, "");
    EXPECT(shape == NULL);
    c8_shape_destroy(NULL);

    OK(c8_world_create(2, &world));
    OK(c8_world_insert(world, box, AT(0, 0, 0), NULL, &ids[0]));
    OK(c8_world_insert(world, box, AT(0, 9, 0), NULL, &ids[1]));
    OK(c8_world_checksum(world, &before));
    FAILS(c8_world_insert(world, box, AT(0, 0, 0), &options, ids), C8_INVALID_ARGUMENT, "default call");
    FAILS(c8_world_insert(world, box, AT(0, 0, 0), NULL, NULL), C8_NULL_POINTER, "id");
    FAILS(c8_world_set_poses(world, PACKED(ids), UNTURNED(places), 2), C8_INVALID_ARGUMENT, "NaN");
    FAILS(c8_world_set_poses(world, (c8Strided){ids, 4}, UNTURNED(places), 1), C8_INVALID_ARGUMENT, "stride");
    FAILS(c8_world_set_poses(world, PACKED(&(c8ColliderId){0}), UNTURNED(places), 1), C8_STALE_ID, "no collider");
    FAILS(c8_world_set_flag(world, ids[0], C8_WELDED, true), C8_INVALID_ARGUMENT, "flag");
    FAILS(c8_world_set_margin(world, NAN), C8_INVALID_ARGUMENT, "margin");
    FAILS(c8_world_set_executor(world, &idle), C8_NULL_POINTER, "run");
    FAILS(c8_world_set_cells(world, ids[0], &(c8Cell){{0, 0, 0}, 70000}, 1), C8_INVALID_ARGUMENT, "material");
    FAILS(c8_world_drop_through(world, ids[0], ids[1]), C8_INVALID_ARGUMENT, "not one-way");
    OK(c8_world_checksum(world, &after));
    EXPECT(before == after);

    memset(hits, 0xff, sizeof hits);
    FAILS(c8_world_cast_rays(world, NULL, rays, 2, &output), C8_INVALID_ARGUMENT, "ray 0");
    EXPECT(hits[0].hit.collider.id == 0 && hits[1].hit.collider.id == ids[0] && hits[1].added == 0);
    FAILS(c8_world_cast_rays(world, NULL, rays, 2, &too_small), C8_INVALID_ARGUMENT, "size");

    OK(c8_world_teleport(world, ids[1], AT(0, 1, 0)));
    OK(c8_world_set_pair_limit(world, 0));
    FAILS(c8_world_update(world), C8_OVER_LIMIT, "limit");
    c8_world_destroy(world);

    OK(c8_sweep_create(2, &sweep));
    FAILS(c8_sweep_pairs(sweep, &boxes, &boxes, &found, &count), C8_INVALID_ARGUMENT, "box 1");
    EXPECT(count == 1 && found[0].a == 0 && found[0].b == 0);
    c8_sweep_destroy(sweep);
}

int main(void) {
    c8Shape *box;
    OK(c8_shape_create_box(2, ONES, 0, &box));
    shapes();
    bodies_and_contacts(box);
    queries(box);
    pairs(box);
    characters(box);
    bad_input(box);
    c8_shape_destroy(box);
    return failures != 0;
}

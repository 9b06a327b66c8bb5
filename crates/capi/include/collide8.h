// collide8: 2D and 3D collision detection. MIT or Apache-2.0.
// Made by cbindgen from crates/capi. Do not edit.
//
// Dimensions  An object is made for 2 or 3, and the same calls serve both. A vector in a struct has three
//             floats, of which 2D ignores the last and writes it as 0.
// Errors      A call that can fail returns a c8Status, and c8_last_error gives the cause in words. A call that
//             fails has changed no object. A null pointer is an error, except where it is said to be allowed.
// Ownership   What a create or clone call makes, you destroy, once. Destroying null does nothing. Every call
//             copies or shares what it needs, so a shape may be destroyed as soon as it is inserted.
// Pointers    One that is not null must be valid for as many items as the call is told of.
// Threads     Any number of threads may use an object through const pointers at once. The library starts none.
// Growth      Structs of options and of results may grow at their ends. Each call is told their sizes, so a
//             program that was built with an older header keeps working.

#ifndef COLLIDE8_H
#define COLLIDE8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A c8Output for `capacity` structs at `items`.
#define C8_OUTPUT(items, capacity) {(items), sizeof *(items), (capacity), 0}

// A c8Strided over one field of each struct of an array or a vector that is not empty.
#define C8_FIELD(items, field) {&(items)[0].field, sizeof (items)[0]}

// The version of this header: 1,000,000 times the major one, 1,000 times the minor one, and the patch.
#define C8_VERSION 1000

// The most hits of one move.
#define C8_MAX_CHARACTER_HITS 6

// A surface stops things on both sides.
#define C8_SIDES_BOTH 0

// Only in front: where a triangle runs counter-clockwise, above a height field, or to the right of a chain.
#define C8_SIDES_FRONT 1

// It is solid inside, for which a mesh or a chain must be closed, or below a height field.
#define C8_SIDES_SOLID 2

// The query sees only the colliders that match its filter.
#define C8_QUERY_FILTERED 1

// It sees no sensors.
#define C8_QUERY_NO_SENSORS 2

// The piece of a convex shape, which has none.
#define C8_NO_PIECE 4294967295

// A cast that starts in overlap hits at fraction 0, with no normal.
#define C8_START_REPORT 0

// It does not hit what it starts in.
#define C8_START_MISS 1

// It hits that only if it leads deeper, so a body can slide.
#define C8_START_IGNORE_UNLESS_APPROACHING 2

// It hits at fraction 0, with the normal and the depth of the deepest contact.
#define C8_START_DEEPEST 3

// It is part of the level, and never meets another that is. It may still move.
#define C8_FIXED 1

// It is fixed, and one level without seams with all others that are welded. This is chosen at insertion.
#define C8_WELDED 2

// Its pairs get events, but no manifolds.
#define C8_SENSOR 4

// It meets what it passes between updates.
#define C8_SWEPT 8

// Updates and queries do not see it.
#define C8_DISABLED 16

// How a call ended. Later versions may add failures.
typedef enum c8Status {
    // It succeeded.
    C8_OK = 0,
    // A pointer that is needed is null.
    C8_NULL_POINTER = 1,
    // A number, a count, a size or a dimension is not valid. That includes any NaN.
    C8_INVALID_ARGUMENT = 2,
    // An id names no collider or body of this world.
    C8_STALE_ID = 3,
    // An output has too little room. Its `count` says how much is needed.
    C8_SHORT_BUFFER = 4,
    // There are more colliders or pairs than a limit or the memory allows.
    C8_OVER_LIMIT = 5,
    // The bytes are no snapshot that this version can load.
    C8_INVALID_SNAPSHOT = 6,
    // A query has no answer for two shapes.
    C8_NO_ANSWER = 7,
    // The library has a bug. Destroy the object that the call was changing.
    C8_INTERNAL_ERROR = 8,
} c8Status;

// A convex shape that walks, jumps and slides through a world. To roll it back, keep a clone.
typedef struct c8Character c8Character;

// Posed shapes, to be asked about in pairs of their indices. Normals point from a pair's A to its B.
typedef struct c8Colliders c8Colliders;

// A shape, prepared for queries. It never changes, and any number of colliders may share it.
typedef struct c8Shape c8Shape;

// Finds the pairs that overlap among boxes. Keep it between frames, for its memory.
typedef struct c8Sweep c8Sweep;

// Colliders, with their contacts and events. It moves nothing itself.
typedef struct c8World c8World;

// A position and a rotation.
typedef struct c8Pose {
    // Where it is.
    float position[3];
    // A unit quaternion x, y, z, w, or in 2D the cosine and the sine. All zeros mean no rotation.
    float rotation[4];
} c8Pose;

// Names a body of a world. 0 names none.
typedef uint64_t c8BodyId;

// Names a collider of a world, and never another after that is removed. 0 names none.
typedef uint64_t c8ColliderId;

// Items that lie a fixed way apart, such as one field of your own structs. They need no alignment.
typedef struct c8Strided {
    // The first.
    const void *data;
    // The bytes from one to the next, or 0 if they are packed.
    size_t stride;
} c8Strided;

// Poses in your own structs.
typedef struct c8Poses {
    // Two floats in 2D and three in 3D, or doubles where a call says so.
    struct c8Strided positions;
    // The cosine and the sine in 2D, and a unit quaternion x, y, z, w in 3D. With null data, none is turned.
    struct c8Strided rotations;
} c8Poses;

// How a character moves. The defaults suit a person, in metres.
typedef struct c8CharacterOptions {
    // Set by the default call.
    size_t size;
    // The collider that stands for it in the world, which it does not run into, or 0.
    c8ColliderId collider;
    // The direction against gravity. The default is y.
    float up[3];
    // The steepest ground that it stands on, in radians. The default is 50 degrees.
    float max_slope;
    // The highest step that it walks up. The default is 0.3.
    float step_height;
    // How far it is pulled down to stay on the ground. The default is 0.3.
    float snap_distance;
    // The gap that it keeps. The default is 0.01.
    float skin;
} c8CharacterOptions;

// Two things meet if the category of each shares a bit with the mask of the other.
typedef struct c8Filter {
    // The layers that it is on.
    uint64_t category;
    // The layers that it meets.
    uint64_t mask;
} c8Filter;

// Which colliders a query sees. Any call that takes these may be given null, to see all that are enabled.
typedef struct c8QueryOptions {
    // Set by the default call.
    size_t size;
    // It counts with `C8_QUERY_FILTERED`.
    struct c8Filter filter;
    // A collider to leave out, or 0.
    c8ColliderId excluded;
    // A body whose colliders to leave out, or 0.
    c8BodyId excluded_body;
    // A double for each dimension, to which all positions in and out are relative. Null is the world's origin.
    const double *origin;
    // Any of `C8_QUERY_FILTERED` and `C8_QUERY_NO_SENSORS`.
    uint32_t flags;
} c8QueryOptions;

// Your array, for a call to fill with the structs that it names. See `C8_OUTPUT`.
typedef struct c8Output {
    // It may be null if the capacity is 0, to learn the count.
    void *items;
    // The `sizeof` of one.
    size_t item_size;
    // How many fit.
    size_t capacity;
    // The call sets this to how many there are, even if they do not fit.
    size_t count;
} c8Output;

// One job of a call to `run`.
typedef void (*c8Job)(void *jobs, size_t index);

// Your job system. Results are the same bits on any. An object that is given one keeps a copy of this struct,
// so its context must outlive that object and its clones.
typedef struct c8Executor {
    // Passed to `run`.
    void *context;
    // How many jobs can run at once, that of the calling thread included.
    size_t workers;
    // Calls `job(jobs, index)` for each index below `count`, and returns when all have ended. It may do that on
    // any threads, in any order, or one by one: no job starts another, or waits for one to start. It must not
    // throw. If several threads query at once, each calls it.
    void (*run)(void *context, size_t count, c8Job job, void *jobs);
} c8Executor;

// Two indices.
typedef struct c8Pair {
    // The first.
    uint32_t a;
    // The second.
    uint32_t b;
} c8Pair;

// A segment, from fraction 0 to 1.
typedef struct c8Ray {
    // Its start.
    float origin[3];
    // The way to its end.
    float translation[3];
} c8Ray;

// The options of a mesh, a height field or a chain.
typedef struct c8SurfaceOptions {
    // Set by the default call.
    size_t size;
    // One for each triangle, cell or segment. The default is null, for all 0.
    const uint16_t *materials;
    // Builds the tree of a large mesh. The default is null, for the calling thread.
    const struct c8Executor *executor;
    // The default is `C8_SIDES_BOTH`.
    uint32_t sides;
} c8SurfaceOptions;

// A cell of a grid, and what is in it.
typedef struct c8Cell {
    // Its indices.
    uint32_t at[3];
    // From 0 to 65,535, or -1 for an empty cell.
    int32_t material;
} c8Cell;

// A shape that moves in a straight line.
typedef struct c8ShapeCast {
    // What moves.
    const struct c8Shape *shape;
    // Where it starts.
    struct c8Pose pose;
    // The way to its end.
    float translation[3];
    // One of `C8_START_...`.
    uint32_t start_policy;
} c8ShapeCast;

// A box along the axes.
typedef struct c8Aabb {
    // Its lowest corner.
    float min[3];
    // Its highest.
    float max[3];
} c8Aabb;

// A part of a compound.
typedef struct c8Child {
    // A convex shape or a compound.
    const struct c8Shape *shape;
    // Its place in the compound.
    struct c8Pose pose;
    // Its material.
    uint16_t material;
} c8Child;

// Boxes in your own structs.
typedef struct c8Boxes {
    // The lowest corners, each a float for each dimension.
    struct c8Strided mins;
    // The highest.
    struct c8Strided maxs;
    // A `c8Filter` for each. With null data, all meet everything.
    struct c8Strided filters;
    // How many there are.
    size_t count;
} c8Boxes;

// What a collider has beside its shape and its pose.
typedef struct c8ColliderOptions {
    // Set by the default call.
    size_t size;
    // The default meets everything.
    struct c8Filter filter;
    // Your number, which comes with each event, contact and hit.
    uint64_t user_data;
    // Any of `C8_FIXED`, `C8_WELDED`, `C8_SENSOR`, `C8_SWEPT` and `C8_DISABLED`.
    uint32_t flags;
    // Unless this is zero, things pass through it this way, in its own frame, and are held from that side.
    float one_way[3];
} c8ColliderOptions;

// A collider, as results name it.
typedef struct c8Identity {
    // Its id, or 0 for none.
    c8ColliderId id;
    // Your number for it.
    uint64_t user_data;
} c8Identity;

// A piece of a shape.
typedef struct c8Part {
    // The number of the triangle, segment, child or cell, or else `C8_NO_PIECE`.
    uint32_t piece;
    // Its material.
    uint32_t material;
} c8Part;

// Where two colliders touch with one normal. A pair with a large shape may have several in a row.
typedef struct c8Manifold {
    // The fixed collider, if there is one.
    struct c8Identity a;
    // The other.
    struct c8Identity b;
    // The deepest piece of A.
    struct c8Part part_a;
    // The deepest piece of B.
    struct c8Part part_b;
    // The unit normal from A to B.
    float normal[3];
    // Where its points start in their array.
    uint32_t first_point;
    // Up to 2 in 2D, and 4 in 3D.
    uint32_t point_count;
} c8Manifold;

// A point of a manifold.
typedef struct c8Point {
    // Names the two features that make it, and lasts as long as they touch.
    uint64_t id;
    // Midway between the surfaces.
    float point[3];
    // That point as an offset from A's position, which stays accurate far from the origin.
    float offset[3];
    // What was stored for this id, or zeros.
    float impulse[3];
    // The gap, which is negative in overlap.
    float separation;
} c8Point;

// Two colliders have begun to touch, or have parted. Each begin gets exactly one end.
typedef struct c8Event {
    // The fixed collider, if there is one. At an end it may have been removed.
    struct c8Identity a;
    // The other.
    struct c8Identity b;
    // If not, it is an end.
    bool is_begin;
    // Whether either is a sensor.
    bool is_sensor;
} c8Event;

// Where a swept collider first ran into another.
typedef struct c8SweptHit {
    // The fixed collider, if there is one.
    struct c8Identity a;
    // The other.
    struct c8Identity b;
    // The piece of A.
    struct c8Part part_a;
    // The piece of B.
    struct c8Part part_b;
    // How much of the way comes before it.
    float fraction;
    // Where they touch.
    float point[3];
    // The unit normal from A to B, or zero if there is none.
    float normal[3];
} c8SweptHit;

// Where a ray or a cast first touches a collider.
typedef struct c8Hit {
    // Its id is 0 for a miss.
    struct c8Identity collider;
    // Its piece.
    struct c8Part part;
    // How much of the translation comes before the touch.
    float fraction;
    // Where they touch.
    float point[3];
    // The unit normal out of the collider. After a start in overlap it may be zero.
    float normal[3];
    // That of the face there, which differs on an edge.
    float face_normal[3];
    // How deep a cast that starts in overlap is, if its policy asks for that.
    float depth;
    // Whether it started in or on the collider.
    bool started_in_overlap;
} c8Hit;

// A collider that one of a batch of boxes or shapes overlaps.
typedef struct c8Overlap {
    // The collider.
    struct c8Identity collider;
    // The index of the box or the shape.
    size_t query;
} c8Overlap;

// The collider that is nearest to a point or a shape.
typedef struct c8Nearest {
    // Its id is 0 if none is within range.
    struct c8Identity collider;
    // Its piece.
    struct c8Part part;
    // The gap. In overlap it is 0 for a point, and the negative depth for a shape.
    float distance;
    // The collider's nearest point.
    float point[3];
    // The unit normal out of the collider, or zero for a point that is in it.
    float normal[3];
} c8Nearest;

// A wall, a ceiling or a steep slope that a character ran into.
typedef struct c8CharacterHit {
    // The collider.
    struct c8Identity collider;
    // Its piece.
    struct c8Part part;
    // Its point.
    float point[3];
    // The unit normal out of it.
    float normal[3];
    // How much further the character would have gone against the normal.
    float blocked;
} c8CharacterHit;

// What came of a character's move.
typedef struct c8Movement {
    // What it stands on. The id is 0 in the air.
    struct c8Identity ground;
    // The piece of that.
    struct c8Part ground_part;
    // The unit normal of its surface.
    float ground_normal[3];
    // Where it ends.
    struct c8Pose pose;
    // How far its ground carried it.
    float carried[3];
    // How deep it is in what it could not be pushed out of.
    float depth;
    // How many of the hits count.
    uint32_t hit_count;
    // What turned it aside.
    struct c8CharacterHit hits[C8_MAX_CHARACTER_HITS];
} c8Movement;

// The gap between two shapes.
typedef struct c8Gap {
    // The piece of A.
    struct c8Part part_a;
    // The piece of B.
    struct c8Part part_b;
    // Its width. It is infinite beyond a cutoff.
    float distance;
    // The unit normal, or zero if there is none.
    float normal[3];
    // The nearest or deepest point of A.
    float point_a[3];
    // That of B.
    float point_b[3];
} c8Gap;

// Where a pair touches with one normal.
typedef struct c8PairManifold {
    // The indices of A and B.
    struct c8Pair pair;
    // The deepest piece of A.
    struct c8Part part_a;
    // The deepest piece of B.
    struct c8Part part_b;
    // The unit normal.
    float normal[3];
    // Where its points start in their array.
    uint32_t first_point;
    // Up to 2 in 2D, and 4 in 3D.
    uint32_t point_count;
} c8PairManifold;

// Where a ray or a moving shape first touches A.
typedef struct c8PairHit {
    // The piece of A.
    struct c8Part part;
    // How much of the translation comes before the touch.
    float fraction;
    // Where they touch.
    float point[3];
    // The unit normal out of A. After a start in overlap it may be zero.
    float normal[3];
    // If not, the rest is zero.
    bool is_hit;
    // Whether it started in or on A.
    bool started_in_overlap;
} c8PairHit;

// When two shapes that move and turn first touch.
typedef struct c8Impact {
    // Up to here they are surely apart.
    float fraction;
    // Where they touch.
    float point[3];
    // The unit normal, or zero if there is none.
    float normal[3];
    // Whether they may touch there. If not, they stay apart.
    bool is_hit;
    // Whether they start in overlap.
    bool started_in_overlap;
} c8Impact;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The version of the library. It serves any program whose `C8_VERSION` is no higher.
uint32_t c8_version(void);

// Adds a body, which moves the colliders that are attached to it. Those never meet each other.
enum c8Status c8_world_insert_body(struct c8World *world, struct c8Pose pose, c8BodyId *id);

// Removes a body.
enum c8Status c8_world_remove_body(struct c8World *world, c8BodyId id);

// Attaches a collider to a body at a pose in its frame. With body 0, it detaches the collider.
enum c8Status c8_world_attach(struct c8World *world,
                              c8ColliderId id,
                              c8BodyId body,
                              struct c8Pose local_pose);

// Moves bodies, each by its `c8BodyId`.
enum c8Status c8_world_set_body_poses(struct c8World *world,
                                      struct c8Strided ids,
                                      struct c8Poses poses,
                                      size_t count);

// The same with positions that are doubles, for a large world.
enum c8Status c8_world_set_body_far_poses(struct c8World *world,
                                          struct c8Strided ids,
                                          struct c8Poses poses,
                                          size_t count);

// Has two colliders ignore each other, or meet again.
enum c8Status c8_world_set_ignored(struct c8World *world,
                                   c8ColliderId one,
                                   c8ColliderId other,
                                   bool is_ignored);

// The same for all the colliders of two bodies.
enum c8Status c8_world_set_bodies_ignored(struct c8World *world,
                                          c8BodyId one,
                                          c8BodyId other,
                                          bool is_ignored);

// Lets a collider fall through a one-way platform, until the two have parted.
enum c8Status c8_world_drop_through(struct c8World *world, c8ColliderId id, c8ColliderId platform);

// Fills in the defaults. `size` is `sizeof *options`.
enum c8Status c8_character_options_default(struct c8CharacterOptions *options, size_t size);

// A character in the air. The options may be null.
enum c8Status c8_character_create(const struct c8Shape *shape,
                                  struct c8Pose pose,
                                  const struct c8CharacterOptions *options,
                                  struct c8Character **out);

// A copy that goes on exactly as the original does.
enum c8Status c8_character_clone(const struct c8Character *character, struct c8Character **out);

// Destroys a character.
void c8_character_destroy(struct c8Character *character);

// Turns or shifts a character. If it does not keep its ground, it is then in the air.
enum c8Status c8_character_set_pose(struct c8Character *character, struct c8Pose pose, bool keeps_ground);

// While this is on, one-way colliders do not hold it.
enum c8Status c8_character_set_dropping(struct c8Character *character, bool is_dropping);

// Gives a character another shape with its feet where they are, if that has room, as to crouch or stand up.
enum c8Status c8_world_reshape_character(const struct c8World *world,
                                         const struct c8QueryOptions *options,
                                         struct c8Character *character,
                                         const struct c8Shape *shape,
                                         bool *has_room);

// Moves each character by as much of its motion as it can, and gives its `c8Movement`. A motion is a float for
// each dimension, and includes the fall or the jump.
enum c8Status c8_world_move_characters(const struct c8World *world,
                                       const struct c8QueryOptions *options,
                                       struct c8Character *const *characters,
                                       struct c8Strided motions,
                                       size_t count,
                                       struct c8Output *movements);

// A table of shapes, with no colliders yet.
enum c8Status c8_colliders_create(uint32_t dimension,
                                  const struct c8Shape *const *shapes,
                                  size_t count,
                                  struct c8Colliders **out);

// Destroys a table.
void c8_colliders_destroy(struct c8Colliders *colliders);

// Shares out long lists on your threads. With null, they stay on the calling one.
enum c8Status c8_colliders_set_executor(struct c8Colliders *colliders, const struct c8Executor *executor);

// Replaces the colliders. Each has a pose, and the index of its shape as a `uint32_t`.
enum c8Status c8_colliders_set(struct c8Colliders *colliders,
                               struct c8Strided shape_indices,
                               struct c8Poses poses,
                               size_t count);

// Gives the `c8Aabb` of each collider, for a sweep.
enum c8Status c8_colliders_bounds(const struct c8Colliders *colliders, struct c8Output *bounds);

// Gives a `bool` for each pair: whether it overlaps or touches.
enum c8Status c8_colliders_overlap(const struct c8Colliders *colliders,
                                   const struct c8Pair *pairs,
                                   size_t count,
                                   struct c8Output *answers);

// Gives the `c8Gap` of each pair, which is 0 in overlap.
enum c8Status c8_colliders_distance(const struct c8Colliders *colliders,
                                    const struct c8Pair *pairs,
                                    size_t count,
                                    struct c8Output *gaps);

// Gives the `c8Gap` of each pair up to a cutoff, which is the negative depth in overlap.
enum c8Status c8_colliders_signed_distance(const struct c8Colliders *colliders,
                                           const struct c8Pair *pairs,
                                           size_t count,
                                           float cutoff,
                                           struct c8Output *gaps);

// Lists each `c8PairManifold` of the pairs that are within `margin`, and each `c8Point` of those in turn.
enum c8Status c8_colliders_manifolds(const struct c8Colliders *colliders,
                                     const struct c8Pair *pairs,
                                     size_t count,
                                     float margin,
                                     struct c8Output *manifolds,
                                     struct c8Output *points);

// Gives the `c8PairHit` of each pair, whose B moves by its translation: a float for each dimension.
enum c8Status c8_colliders_cast_shapes(const struct c8Colliders *colliders,
                                       const struct c8Pair *pairs,
                                       struct c8Strided translations,
                                       size_t count,
                                       uint32_t start_policy,
                                       struct c8Output *hits);

// Gives the `c8PairHit` of each pair, whose A is a collider and whose B is one of the rays.
enum c8Status c8_colliders_cast_rays(const struct c8Colliders *colliders,
                                     const struct c8Pair *pairs,
                                     size_t count,
                                     const struct c8Ray *rays,
                                     size_t ray_count,
                                     struct c8Output *hits);

// Gives the `c8Impact` of each pair, as every collider goes from its pose to the one at its index in `ends`.
enum c8Status c8_colliders_time_of_impact(const struct c8Colliders *colliders,
                                          struct c8Poses ends,
                                          const struct c8Pair *pairs,
                                          size_t count,
                                          struct c8Output *impacts);

// Lists each `c8Manifold` of the last update, and each `c8Point` of those in turn.
enum c8Status c8_world_contacts(const struct c8World *world,
                                struct c8Output *manifolds,
                                struct c8Output *points);

// Stores a float for each dimension with each point, in the order of `c8_world_contacts`. The next update
// carries them to the points with the same ids.
enum c8Status c8_world_store_impulses(struct c8World *world, struct c8Strided impulses, size_t count);

// Lists each `c8Event` of the last update.
enum c8Status c8_world_events(const struct c8World *world, struct c8Output *events);

// Lists each `c8SweptHit` of the last update, whether or not its pair already touched.
enum c8Status c8_world_swept_hits(const struct c8World *world, struct c8Output *hits);

// Fills in the defaults. `size` is `sizeof *options`.
enum c8Status c8_surface_options_default(struct c8SurfaceOptions *options, size_t size);

// A mesh in 3D. A vertex is three floats, and a triangle three `uint32_t`. The options may be null.
enum c8Status c8_shape_create_mesh(struct c8Strided vertices,
                                   size_t vertex_count,
                                   struct c8Strided triangles,
                                   size_t triangle_count,
                                   const struct c8SurfaceOptions *options,
                                   struct c8Shape **out);

// A height field in 3D, with y up. Its rows lie along z, and each runs along x. The options may be null.
enum c8Status c8_shape_create_height_field(const float *heights,
                                           size_t rows,
                                           size_t columns,
                                           float cell_x,
                                           float cell_z,
                                           const struct c8SurfaceOptions *options,
                                           struct c8Shape **out);

// A line of segments in 2D, which may close into a loop. The options may be null.
enum c8Status c8_shape_create_chain(struct c8Strided vertices,
                                    size_t count,
                                    bool is_closed,
                                    const struct c8SurfaceOptions *options,
                                    struct c8Shape **out);

// The solid within an outline in 2D, which may be concave, as a compound.
enum c8Status c8_shape_create_outline(struct c8Strided vertices, size_t count, struct c8Shape **out);

// A voxel grid, or a tile map, of `size` cells along each axis. All are empty but those that are listed.
enum c8Status c8_shape_create_grid(uint32_t dimension,
                                   const uint32_t *size,
                                   const float *cell_size,
                                   const struct c8Cell *cells,
                                   size_t count,
                                   struct c8Shape **out);

// Fills in the defaults. `size` is `sizeof *options`.
enum c8Status c8_query_options_default(struct c8QueryOptions *options, size_t size);

// Gives the closest `c8Hit` of each ray. One that is not valid misses, and makes the call fail after the others
// have been answered. That holds for casts, closest points and signed distances too, except that a null shape
// or an unknown start policy fails the call at once.
enum c8Status c8_world_cast_rays(const struct c8World *world,
                                 const struct c8QueryOptions *options,
                                 const struct c8Ray *rays,
                                 size_t count,
                                 struct c8Output *hits);

// Gives the closest `c8Hit` of each cast.
enum c8Status c8_world_cast_shapes(const struct c8World *world,
                                   const struct c8QueryOptions *options,
                                   const struct c8ShapeCast *casts,
                                   size_t count,
                                   struct c8Output *hits);

// Lists a `c8Overlap` for each collider whose shape each box meets. A box may be a point.
enum c8Status c8_world_overlap_boxes(const struct c8World *world,
                                     const struct c8QueryOptions *options,
                                     const struct c8Aabb *boxes,
                                     size_t count,
                                     struct c8Output *overlaps);

// The same for posed shapes.
enum c8Status c8_world_overlap_shapes(const struct c8World *world,
                                      const struct c8QueryOptions *options,
                                      const struct c8Shape *const *shapes,
                                      struct c8Poses poses,
                                      size_t count,
                                      struct c8Output *overlaps);

// Gives the `c8Nearest` of each point, within a range. A point is a float for each dimension.
enum c8Status c8_world_closest_points(const struct c8World *world,
                                      const struct c8QueryOptions *options,
                                      struct c8Strided points,
                                      size_t count,
                                      float range,
                                      struct c8Output *nearest);

// Gives the `c8Nearest` of each posed shape, within a cutoff: the collider of the least signed distance.
enum c8Status c8_world_signed_distances(const struct c8World *world,
                                        const struct c8QueryOptions *options,
                                        const struct c8Shape *const *shapes,
                                        struct c8Poses poses,
                                        size_t count,
                                        float cutoff,
                                        struct c8Output *nearest);

// A ball, or a circle, about the origin.
enum c8Status c8_shape_create_ball(uint32_t dimension, float radius, struct c8Shape **out);

// The points within `radius` of a segment. Each end has a float for each dimension.
enum c8Status c8_shape_create_capsule(uint32_t dimension,
                                      const float *start,
                                      const float *end,
                                      float radius,
                                      struct c8Shape **out);

// A box about the origin, grown all round by `radius`, which may be 0.
enum c8Status c8_shape_create_box(uint32_t dimension,
                                  const float *half_extents,
                                  float radius,
                                  struct c8Shape **out);

// The convex hull of some points, grown all round by `radius`, which may be 0.
enum c8Status c8_shape_create_hull(uint32_t dimension,
                                   struct c8Strided points,
                                   size_t count,
                                   float radius,
                                   struct c8Shape **out);

// An ellipsoid, or an ellipse, about the origin.
enum c8Status c8_shape_create_ellipsoid(uint32_t dimension, const float *radii, struct c8Shape **out);

// All that is behind a plane through the origin, out of which `normal` points.
enum c8Status c8_shape_create_half_space(uint32_t dimension, const float *normal, struct c8Shape **out);

// A cylinder about the y axis, in 3D.
enum c8Status c8_shape_create_cylinder(float half_height, float radius, struct c8Shape **out);

// A cone about the y axis, in 3D. With a top radius above 0 it is truncated.
enum c8Status c8_shape_create_cone(float half_height,
                                   float bottom_radius,
                                   float top_radius,
                                   struct c8Shape **out);

// Several convex shapes as one.
enum c8Status c8_shape_create_compound(uint32_t dimension,
                                       const struct c8Child *children,
                                       size_t count,
                                       struct c8Shape **out);

// A copy that is scaled along each axis. A negative factor mirrors. A mesh shares the original's tree.
enum c8Status c8_shape_create_scaled(const struct c8Shape *shape, const float *factors, struct c8Shape **out);

// The box around a shape at a pose.
enum c8Status c8_shape_bounds(const struct c8Shape *shape, struct c8Pose pose, struct c8Aabb *bounds);

// Destroys a shape. Colliders that have it keep it.
void c8_shape_destroy(struct c8Shape *shape);

// The cause of this thread's last failure, in words. It lasts until the thread's next one, and is empty before
// the first.
const char *c8_last_error(void);

// A sweep that works on the calling thread.
enum c8Status c8_sweep_create(uint32_t dimension, struct c8Sweep **out);

// Destroys a sweep.
void c8_sweep_destroy(struct c8Sweep *sweep);

// Shares out its work on your threads. With null, that stays on the calling one.
enum c8Status c8_sweep_set_executor(struct c8Sweep *sweep, const struct c8Executor *executor);

// Finds the pairs within `first`, or if `second` is not null, those of one box from each. The pairs belong to
// the sweep, and last until its next call. A box that is NaN or inverted is in no pair, and makes the call fail
// after the others have been found.
enum c8Status c8_sweep_pairs(struct c8Sweep *sweep,
                             const struct c8Boxes *first,
                             const struct c8Boxes *second,
                             const struct c8Pair **pairs,
                             size_t *count);

// Fills in the defaults. `size` is `sizeof *options`.
enum c8Status c8_collider_options_default(struct c8ColliderOptions *options, size_t size);

// An empty world.
enum c8Status c8_world_create(uint32_t dimension, struct c8World **out);

// A copy that goes on exactly as the original does.
enum c8Status c8_world_clone(const struct c8World *world, struct c8World **out);

// Rolls a world back, or forward, to another. If one was a copy of the other, that costs what has changed since.
// The world also takes the executor of the source, as a clone does.
enum c8Status c8_world_copy_from(struct c8World *world,
                                 const struct c8World *source);

// Destroys a world and its colliders.
void c8_world_destroy(struct c8World *world);

// Shares out updates and batches of queries on your threads. With null, they stay on the calling one.
enum c8Status c8_world_set_executor(struct c8World *world, const struct c8Executor *executor);

// Also keeps the contacts of pairs that are this near. It starts at 0.
enum c8Status c8_world_set_margin(struct c8World *world, float margin);

// Lets a pair keep its manifolds until it has drifted this far. It starts at 0, for exact contacts.
enum c8Status c8_world_set_reuse_distance(struct c8World *world, float distance);

// The most pairs of bounds that an update accepts. It starts at 2^24.
enum c8Status c8_world_set_pair_limit(struct c8World *world, size_t limit);

// For a large world: what all float positions are relative to, as a double for each dimension. Nothing moves.
enum c8Status c8_world_set_origin(struct c8World *world, const double *origin);

// Adds a collider. The options may be null.
enum c8Status c8_world_insert(struct c8World *world,
                              const struct c8Shape *shape,
                              struct c8Pose pose,
                              const struct c8ColliderOptions *options,
                              c8ColliderId *id);

// Removes a collider. Its pairs end in the next update.
enum c8Status c8_world_remove(struct c8World *world, c8ColliderId id);

// Where a collider is.
enum c8Status c8_world_pose(const struct c8World *world, c8ColliderId id, struct c8Pose *pose);

// Moves colliders, each by its `c8ColliderId`.
enum c8Status c8_world_set_poses(struct c8World *world,
                                 struct c8Strided ids,
                                 struct c8Poses poses,
                                 size_t count);

// The same with positions that are doubles, for a large world.
enum c8Status c8_world_set_far_poses(struct c8World *world,
                                     struct c8Strided ids,
                                     struct c8Poses poses,
                                     size_t count);

// Moves a collider without sweeping it.
enum c8Status c8_world_teleport(struct c8World *world, c8ColliderId id, struct c8Pose pose);

// Gives a collider another shape.
enum c8Status c8_world_set_shape(struct c8World *world, c8ColliderId id, const struct c8Shape *shape);

// Gives it another filter.
enum c8Status c8_world_set_filter(struct c8World *world, c8ColliderId id, struct c8Filter filter);

// Gives it another number of your own.
enum c8Status c8_world_set_user_data(struct c8World *world, c8ColliderId id, uint64_t user_data);

// Turns one of `C8_FIXED`, `C8_SENSOR`, `C8_SWEPT` and `C8_DISABLED` on or off.
enum c8Status c8_world_set_flag(struct c8World *world, c8ColliderId id, uint32_t flag, bool is_on);

// Fills or empties cells of a collider's grid. Other colliders with that shape do not change.
enum c8Status c8_world_set_cells(struct c8World *world,
                                 c8ColliderId id,
                                 const struct c8Cell *cells,
                                 size_t count);

// Finds the contacts and the events. Call it once a frame.
enum c8Status c8_world_update(struct c8World *world);

// A hash of all that a snapshot holds. Peers that compare theirs find a desync at once.
enum c8Status c8_world_checksum(const struct c8World *world, uint64_t *checksum);

// Saves a world as bytes that any machine can load, and sets `size` to their number even if they do not fit.
// `bytes` may be null if the capacity is 0.
enum c8Status c8_world_snapshot(const struct c8World *world, uint8_t *bytes, size_t capacity, size_t *size);

// The world of a snapshot, with the same ids.
enum c8Status c8_world_create_from_snapshot(uint32_t dimension,
                                            const uint8_t *bytes,
                                            size_t size,
                                            struct c8World **out);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* COLLIDE8_H */

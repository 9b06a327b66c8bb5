// Jolt's queries on two boxes, for `jolt.rs`.

#include <Jolt/Jolt.h>

#include <Jolt/Geometry/AABox.h>
#include <Jolt/Geometry/ConvexSupport.h>
#include <Jolt/Geometry/EPAPenetrationDepth.h>
#include <Jolt/Geometry/OrientedBox.h>
#include <Jolt/Physics/PhysicsSettings.h>

using namespace JPH;

// B is in the frame of A.
struct Boxes {
    Float3 half_a, half_b, position;
    float rotation[4];

    AABox a() const { return AABox(-Vec3(half_a), Vec3(half_a)); }
    AABox b() const { return AABox(-Vec3(half_b), Vec3(half_b)); }
    Mat44 pose() const {
        return Mat44::sRotationTranslation(Quat(rotation[0], rotation[1], rotation[2], rotation[3]), Vec3(position));
    }
};

extern "C" bool jolt_boxes_overlap(const Boxes &boxes) {
    return OrientedBox(boxes.pose(), Vec3(boxes.half_b)).Overlaps(boxes.a());
}

// Writes the deepest point of each, if they overlap.
extern "C" bool jolt_boxes_penetration(const Boxes &boxes, Float3 points[2]) {
    const AABox a = boxes.a(), own_b = boxes.b();
    const TransformedConvexObject<AABox> b(boxes.pose(), own_b);
    Vec3 axis(boxes.position), on_a, on_b;
    EPAPenetrationDepth solver;
    if (!solver.GetPenetrationDepth(a, a, 0.0f, b, b, 0.0f, cDefaultCollisionTolerance, cDefaultPenetrationTolerance, axis, on_a, on_b)) {
        return false;
    }
    on_a.StoreFloat3(&points[0]);
    on_b.StoreFloat3(&points[1]);
    return true;
}

//! Embree 4 in its robust mode, which is watertight. It is loaded at run time, if it is installed.

use std::ffi::{c_char, c_void};
use std::ptr::null;
use std::rc::Rc;

use collide8::Ray;
use collide8_benches::rays::Surface;
use libloading::{Library, library_filename};

use super::casters::Caster;

type Handle = *mut c_void;

const ROBUST: u32 = 1 << 2;
const HIGH_QUALITY: u32 = 2;
const TRIANGLES: u32 = 0;
/// The kind and the format of a buffer.
const INDICES: [u32; 2] = [0, 0x5003];
const VERTICES: [u32; 2] = [1, 0x9003];
const COHERENT: u32 = 1 << 16;
const ONLY_TRIANGLES: u32 = 1 << 1;

/// `RTCRayHit` for one ray and `RTCRayHit8` for eight, field by field.
#[repr(C, align(32))]
struct RayHits<const N: usize> {
    origin: [[f32; N]; 3],
    near: [f32; N],
    direction: [[f32; N]; 3],
    time: [f32; N],
    far: [f32; N],
    mask: [u32; N],
    id_and_flags: [[u32; N]; 2],
    normal_and_weights: [[f32; N]; 5],
    triangle: [u32; N],
    geometry: [u32; N],
    instances: [[u32; N]; 5],
}

impl<const N: usize> RayHits<N> {
    #[inline(always)]
    fn of(rays: &[Ray<3>; N]) -> Self {
        Self {
            origin: [0, 1, 2].map(|k| rays.each_ref().map(|ray| ray.origin()[k])),
            near: [0.0; N],
            direction: [0, 1, 2].map(|k| rays.each_ref().map(|ray| ray.translation()[k])),
            time: [0.0; N],
            far: rays.each_ref().map(Ray::max_fraction),
            mask: [u32::MAX; N],
            id_and_flags: [[0; N]; 2],
            normal_and_weights: [[0.0; N]; 5],
            triangle: [u32::MAX; N],
            geometry: [u32::MAX; N],
            instances: [[u32::MAX; N]; 5],
        }
    }

    #[inline(always)]
    fn fractions(&self) -> [f32; N] {
        std::array::from_fn(|it| {
            if self.geometry[it] == u32::MAX { f32::INFINITY } else { self.far[it] }
        })
    }
}

/// `RTCIntersectArguments`, with no context and no callbacks.
#[repr(C)]
struct Arguments {
    flags: u32,
    features: u32,
    unused: [*const c_void; 4],
}

#[repr(C, align(32))]
struct Valid([i32; 8]);

/// The library and a device on one thread. Neither they nor their scenes are ever freed.
pub struct Embree {
    library: &'static Library,
    device: Handle,
}

impl Embree {
    /// `None` unless the system's loader finds the library.
    pub fn load() -> Option<Self> {
        let names = [library_filename("embree4"), "libembree4.so.4".into()];
        // SAFETY: loading Embree runs only its own initialisers.
        let library = names.iter().find_map(|name| unsafe { Library::new(name) }.ok())?;
        let mut embree =
            Self { library: Box::leak(Box::new(library)), device: std::ptr::null_mut() };
        // SAFETY: the signature is that of Embree 4's header.
        embree.device = unsafe {
            embree.get::<unsafe extern "C" fn(*const c_char) -> Handle>("rtcNewDevice")(
                c"threads=1".as_ptr(),
            )
        };
        (!embree.device.is_null()).then_some(embree)
    }

    /// Each of its ways to cast: one ray or eight at a time, with and without the coherent flag.
    /// The rays must come in multiples of eight.
    pub fn casters(&self, surface: &Surface) -> Vec<Caster> {
        type Intersect1 = unsafe extern "C" fn(Handle, *mut RayHits<1>, *const Arguments);
        type Intersect8 =
            unsafe extern "C" fn(*const Valid, Handle, *mut RayHits<8>, *const Arguments);
        let scene = self.scene(surface);
        // SAFETY: the signatures are those of Embree 4's header.
        let (one, eight) = unsafe {
            (self.get::<Intersect1>("rtcIntersect1"), self.get::<Intersect8>("rtcIntersect8"))
        };
        let modes =
            [(0, ["Embree 1", "Embree 8"]), (COHERENT, ["Embree 1 coherent", "Embree 8 coherent"])];
        let casters = modes.map(|(flags, names)| {
            let arguments =
                Rc::new(Arguments { flags, features: ONLY_TRIANGLES, unused: [null(); 4] });
            let shared = arguments.clone();
            [
                // SAFETY: the scene is committed, and the structs have the header's layouts.
                caster(names[0], move |rays| unsafe { one(scene, rays, &*arguments) }),
                // SAFETY: as above.
                caster(names[1], move |rays| unsafe {
                    eight(&Valid([-1; 8]), scene, rays, &*shared)
                }),
            ]
        });
        casters.into_iter().flatten().collect()
    }

    fn scene(&self, surface: &Surface) -> Handle {
        type NewBuffer = unsafe extern "C" fn(Handle, u32, u32, u32, usize, usize) -> *mut u8;
        // SAFETY: the signatures are those of Embree 4's header, and each buffer is filled to its size.
        unsafe {
            let call = |name| self.get::<unsafe extern "C" fn(Handle)>(name);
            let set = |name| self.get::<unsafe extern "C" fn(Handle, u32)>(name);
            let scene =
                self.get::<unsafe extern "C" fn(Handle) -> Handle>("rtcNewScene")(self.device);
            set("rtcSetSceneFlags")(scene, ROBUST);
            set("rtcSetSceneBuildQuality")(scene, HIGH_QUALITY);
            let mesh = self.get::<unsafe extern "C" fn(Handle, u32) -> Handle>("rtcNewGeometry")(
                self.device,
                TRIANGLES,
            );
            for ([kind, format], triples, count) in [
                (VERTICES, surface.vertices.as_ptr().cast::<u8>(), surface.vertices.len()),
                (INDICES, surface.triangles.as_ptr().cast(), surface.triangles.len()),
            ] {
                let buffer = self.get::<NewBuffer>("rtcSetNewGeometryBuffer")(
                    mesh, kind, 0, format, 12, count,
                );
                assert!(!buffer.is_null(), "Embree has room for the mesh");
                buffer.copy_from_nonoverlapping(triples, 12 * count);
            }
            call("rtcCommitGeometry")(mesh);
            self.get::<unsafe extern "C" fn(Handle, Handle) -> u32>("rtcAttachGeometry")(
                scene, mesh,
            );
            call("rtcCommitScene")(scene);
            scene
        }
    }

    /// # Safety
    ///
    /// `F` must be the function's type.
    unsafe fn get<F: Copy>(&self, name: &str) -> F {
        // SAFETY: the caller vouches for the type.
        *unsafe { self.library.get::<F>(name.as_bytes()) }.expect("Embree 4 has the function")
    }
}

fn caster<const N: usize>(
    name: &'static str,
    intersect: impl Fn(&mut RayHits<N>) + 'static,
) -> Caster {
    let cast = move |rays: &[Ray<3>], fractions: &mut Vec<f32>| {
        for rays in rays.as_chunks().0 {
            let mut hits = RayHits::of(rays);
            intersect(&mut hits);
            fractions.extend(hits.fractions());
        }
    };
    Caster { name, cast: Box::new(cast) }
}

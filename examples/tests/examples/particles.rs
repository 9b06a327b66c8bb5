use collide8::{Aabb, Ball, Ray, scalar};
use collide8_examples::particles::Particles;
use rayon::ThreadPoolBuilder;

#[test]
fn chunks_in_any_pool_give_the_answers_of_a_plain_loop() {
    const COUNT: usize = 30_001;
    let particles = Particles::spread(COUNT, 10.0);
    let balls: Vec<Ball<3>> = particles.balls(0..COUNT).unwrap().iter().collect();
    let (blast, view) = (Ball::new([5.0; 3], 2.0), Aabb::new([1.0; 3], [4.0; 3]));
    let ray = Ray::between([-1.0, 2.0, 3.0], [11.0, 7.0, 6.0]);

    let left: Vec<u8> =
        balls.iter().map(|ball| 1 - u8::from(scalar::ball::overlap(&blast, ball))).collect();
    let seen = balls.iter().filter(|ball| scalar::ball::overlap_aabb(ball, &view)).count();
    let hit = |(index, ball)| Some((index, scalar::ball::cast_ray(ball, &ray)?.fraction()));
    let first = balls.iter().enumerate().filter_map(hit).min_by(|a, b| a.1.total_cmp(&b.1));
    assert!(left.contains(&0) && seen > 0 && first.is_some());

    for threads in [1, 3] {
        ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let (mut health, mut scratch) = (vec![1; COUNT], Vec::new());
            particles.damage(blast, &mut health, &mut scratch).unwrap();
            assert_eq!(health, left);
            assert_eq!(particles.count_in(view, &mut scratch), Ok(seen));
            assert_eq!(particles.pick(ray, &mut scratch), Ok(first));
        });
    }
}

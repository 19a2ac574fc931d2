use std::collections::BTreeSet;

use crate::sim::Simulation;

#[test]
fn whatever_clients_do_none_is_harmed_and_all_agree_with_the_server() {
    let (mut packets_seen, mut sightings) = (BTreeSet::new(), 0);
    for seed in 0..12 {
        println!("seed {seed}");
        let mut random = fastrand::Rng::with_seed(seed);
        let mut simulation = Simulation::new([4, 16, 80][seed as usize % 3]);
        for _ in 0..80 {
            (0..40).for_each(|_| simulation.step(&mut |sides| random.u32(..sides as u32) as usize));
            sightings += simulation.check_rosters();
        }
        packets_seen.append(&mut simulation.packets_seen);
    }
    assert!(sightings > 10_000, "only {sightings} sightings were checked");
    let every_packet_to_clients = [1, 2, 3, 5, 7, 9, 10, 12, 14, 15, 18, 19, 21, 23, 25, 27, 29];
    assert_eq!(packets_seen, every_packet_to_clients.into());
}

//! XXH64, written out because the stored format must never depend on a library's version.

const PRIMES: [u64; 5] =
    [0x9e37_79b1_85eb_ca87, 0xc2b2_ae3d_27d4_eb4f, 0x1656_67b1_9e37_79f9, 0x85eb_ca77_c2b2_ae63, 0x27d4_eb2f_1656_67c5];

fn round(sum: u64, word: u64) -> u64 {
    sum.wrapping_add(word.wrapping_mul(PRIMES[1])).rotate_left(31).wrapping_mul(PRIMES[0])
}

pub fn checksum(bytes: &[u8], seed: u64) -> u64 {
    let [one, two, three, four, five] = PRIMES;
    let (stripes, rest) = bytes.as_chunks::<32>();
    let mut hash = seed.wrapping_add(five);
    if !stripes.is_empty() {
        let mut lanes = [one.wrapping_add(two), two, 0, one.wrapping_neg()].map(|start| seed.wrapping_add(start));
        for stripe in stripes {
            for (lane, word) in lanes.iter_mut().zip(stripe.as_chunks().0) {
                *lane = round(*lane, u64::from_le_bytes(*word));
            }
        }
        hash = lanes.iter().zip([1, 7, 12, 18]).fold(0, |sum: u64, (lane, by)| sum.wrapping_add(lane.rotate_left(by)));
        hash = lanes.iter().fold(hash, |hash, &lane| (hash ^ round(0, lane)).wrapping_mul(one).wrapping_add(four));
    }
    hash = hash.wrapping_add(bytes.len() as u64);
    let (words, rest) = rest.as_chunks();
    for word in words {
        hash = (hash ^ round(0, u64::from_le_bytes(*word))).rotate_left(27).wrapping_mul(one).wrapping_add(four);
    }
    let (halves, rest) = rest.as_chunks();
    for half in halves {
        let mixed = hash ^ u64::from(u32::from_le_bytes(*half)).wrapping_mul(one);
        hash = mixed.rotate_left(23).wrapping_mul(two).wrapping_add(three);
    }
    for &byte in rest {
        hash = (hash ^ u64::from(byte).wrapping_mul(five)).rotate_left(11).wrapping_mul(one);
    }
    hash = (hash ^ hash >> 33).wrapping_mul(two);
    hash = (hash ^ hash >> 29).wrapping_mul(three);
    hash ^ hash >> 32
}

/// 32 hexadecimal digits that stand for a text of any length.
pub fn digest(text: &str) -> String {
    format!("{:016x}{:016x}", checksum(text.as_bytes(), 0), checksum(text.as_bytes(), 1))
}

#[cfg(test)]
mod tests {
    use super::checksum;

    /// As the `xxhash` library gives them.
    #[test]
    fn it_is_xxh64() {
        let texts = ["", "abc", "Nobody inspects the spammish repetition"];
        let sums = texts.map(|text| checksum(text.as_bytes(), 0));
        assert_eq!(sums, [0xef46_db37_51d8_e999, 0x44bc_2cf5_ad77_0999, 0xfbce_a83c_8a37_8bf1]);
    }
}

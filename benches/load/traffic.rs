//! A client that costs as little as it can, because it shares the machine with the server.

use std::time::{Duration, Instant};

use fastrand::Rng;
use futures_util::future::join_all;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

const CONNECTIONS: u64 = 32;
const DURATION: Duration = Duration::from_secs(4);

/// Requests answered in a second. Any answer but a success stops the benchmark.
pub fn rate(address: &str, request: &dyn Fn(&mut Rng) -> String) -> f64 {
    let started = Instant::now();
    let connection = async |seed| {
        let mut stream = TcpStream::connect(address.trim_start_matches("http://")).await.unwrap();
        stream.set_nodelay(true).unwrap();
        let (mut rng, mut answer, mut answers) = (Rng::with_seed(seed), Vec::with_capacity(4096), 0_u32);
        while started.elapsed() < DURATION {
            stream.write_all(request(&mut rng).as_bytes()).await.unwrap();
            answer.clear();
            while !is_whole(&answer) {
                assert_ne!(stream.read_buf(&mut answer).await.unwrap(), 0);
            }
            assert!(answer.starts_with(b"HTTP/1.1 20"), "{}", String::from_utf8_lossy(&answer));
            answers += 1;
        }
        answers
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let answers: u32 = runtime.block_on(join_all((0..CONNECTIONS).map(connection))).into_iter().sum();
    f64::from(answers) / started.elapsed().as_secs_f64()
}

fn is_whole(answer: &[u8]) -> bool {
    let Some((head, body)) = str::from_utf8(answer).ok().and_then(|answer| answer.split_once("\r\n\r\n")) else {
        return false;
    };
    let length = head.split_once("content-length: ").and_then(|(_, rest)| rest.lines().next()?.parse().ok());
    length == Some(body.len())
}

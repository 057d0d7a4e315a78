//! Running tasks on scoped threads while the calling thread stays responsive.
//!
//! There is no global pool, because one would hang in a forked child of R.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use crate::error::{Error, Result, threads_that_fit};

const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// What workers and the calling thread tell each other.
#[derive(Default)]
pub struct Signal {
    stop: AtomicBool,
    steps: AtomicU64,
}

impl Signal {
    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.stop.load(Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }

    pub fn report(&self, steps: u64) {
        self.steps.fetch_add(steps, Relaxed);
    }
}

pub struct Workers<'a> {
    pub threads: usize,
    /// Called on the calling thread with the steps reported so far; `false` stops the work.
    pub keep_going: &'a dyn Fn(u64) -> bool,
}

impl Workers<'_> {
    /// Applies `work` to every task. Results keep the order of the tasks.
    pub fn map<T: Send, R: Send>(
        &self,
        tasks: impl ExactSizeIterator<Item = T> + Send,
        work: impl Fn(T, &Signal) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        let signal = Signal::default();
        let mut results: Vec<Option<R>> = (0..tasks.len()).map(|_| None).collect();
        let threads = threads_that_fit(self.threads.min(results.len()), |_| 0)?;
        let queue = Mutex::new(tasks.enumerate());
        let next_task = || queue.lock().ok()?.next();
        let (sender, receiver) = mpsc::channel();
        std::thread::scope(|scope| {
            let outcome = (|| {
                for _ in 0..threads {
                    let (sender, signal, work) = (sender.clone(), &signal, &work);
                    let worker = move || {
                        while let Some((i, task)) = next_task() {
                            let result = signal.check().and_then(|()| work(task, signal));
                            if sender.send((i, result)).is_err() {
                                break;
                            }
                        }
                    };
                    std::thread::Builder::new()
                        .spawn_scoped(scope, worker)
                        .map_err(|_| Error::OutOfMemory { bytes: 2 << 20 })?;
                }
                drop(sender);
                self.collect(receiver, &signal, &mut results)
            })();
            signal.stop.store(true, Relaxed);
            outcome
        })?;
        Ok(results.into_iter().flatten().collect())
    }

    fn collect<R>(
        &self,
        receiver: mpsc::Receiver<(usize, Result<R>)>,
        signal: &Signal,
        results: &mut [Option<R>],
    ) -> Result<()> {
        loop {
            match receiver.recv_timeout(POLL_INTERVAL) {
                Ok((i, result)) => results[i] = Some(result?),
                Err(mpsc::RecvTimeoutError::Timeout) => {}
                Err(mpsc::RecvTimeoutError::Disconnected) => return Ok(()),
            }
            if !(self.keep_going)(signal.steps.load(Relaxed)) {
                return Err(Error::Interrupted);
            }
        }
    }
}

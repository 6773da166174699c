//! Under `cargo test`, the tests of a binary share one process.

use crate::{dropped, minimize, passed, small_crate, suitecut};

const PRODUCT: &str = "
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
pub fn common() {}
pub fn rare() {}
pub fn rarer() {}
pub fn cached() -> u8 {
    static WARM: AtomicBool = AtomicBool::new(false);
    if WARM.swap(true, SeqCst) { 1 } else { 2 }
}
#[cfg(test)]
static STATE: AtomicBool = AtomicBool::new(false);
";
const IN_ORDER: &str = "-- cargo test -- --test-threads=1";

#[test]
fn a_test_that_fails_alone_keeps_the_test_that_prepares_for_it() {
    let project = small_crate(&format!(
        "{PRODUCT}
        #[test] fn a_prepares() {{ common(); STATE.store(true, SeqCst) }}
        #[test] fn b_redundant() {{ common() }}
        #[test] fn c_depends() {{ common(); assert!(STATE.load(SeqCst)) }}
        #[test] fn d_broad() {{ common(); rare() }}"
    ));
    assert_eq!(dropped(&minimize(&project, IN_ORDER)), ["small b_redundant"]);
    let ran = suitecut(&project, &format!("run --only lane {IN_ORDER}"), 0);
    assert_eq!(passed(&ran), ["a_prepares", "c_depends", "d_broad"]);
}

#[test]
fn a_test_that_passes_alone_keeps_the_test_that_cleans_up_before_it() {
    let project = small_crate(&format!(
        "{PRODUCT}
        #[test] fn a_pollutes() {{ common(); rare(); STATE.store(true, SeqCst) }}
        #[test] fn b_cleans() {{ common(); STATE.store(false, SeqCst) }}
        #[test] fn c_suffers() {{ rarer(); assert!(!STATE.load(SeqCst)) }}"
    ));
    minimize(&project, IN_ORDER);
    let ran = suitecut(&project, &format!("run --only lane {IN_ORDER}"), 0);
    assert_eq!(passed(&ran), ["a_pollutes", "b_cleans", "c_suffers"]);
}

#[test]
fn code_that_only_a_second_caller_reaches_keeps_two_callers() {
    let caller = |number| format!("#[test] fn caller{number}() {{ cached(); }}\n");
    let project = small_crate(&(PRODUCT.to_owned() + &(0..9).map(caller).collect::<String>()));
    assert_eq!(dropped(&minimize(&project, "-- cargo test")).len(), 7);
    // With a process for each test, nothing reaches it.
    assert_eq!(dropped(&minimize(&project, "-- cargo nextest run")).len(), 8);
}

#[test]
fn tests_that_guard_a_file_with_a_lock_in_the_process_do_not_fail() {
    let project = small_crate(&format!(
        "{PRODUCT}
        #[cfg(test)]
        fn use_file() {{
            static LOCK: std::sync::Mutex<()> = std::sync::Mutex::new(());
            let _guard = LOCK.lock();
            std::fs::File::create_new(\"busy\").unwrap();
            std::thread::sleep(std::time::Duration::from_millis(50));
            std::fs::remove_file(\"busy\").unwrap();
        }}
        #[test] fn less() {{ use_file(); common() }}
        #[test] fn more() {{ use_file(); common(); rare() }}"
    ));
    assert_eq!(dropped(&minimize(&project, "--threads 2 -- cargo test")), ["small less"]);
}

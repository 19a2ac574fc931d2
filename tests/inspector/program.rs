//! Runs the real program.

use std::io::Write;
use std::process::{Child, Command, Stdio};
use std::thread;

pub fn start(args: &str, vars: &[(&str, &str)]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_miaonet"));
    command
        .args(args.split(' '))
        .env_remove("CLICOLOR_FORCE")
        .env_remove("NO_COLOR")
        .envs(vars.iter().copied());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// What the program prints and what it complains of. It must fail if, and only if, it complains.
pub fn finish(mut child: Child, input: &[u8]) -> (String, String) {
    let mut stdin = child.stdin.take().unwrap();
    let output = thread::scope(|scope| {
        // The program may stop reading at a fault.
        scope.spawn(move || drop(stdin.write_all(input)));
        child.wait_with_output().unwrap()
    });
    let [out, error] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(i32::from(!error.is_empty())), "{error}");
    (out, error)
}

pub fn run(args: &str, input: impl AsRef<[u8]>) -> (String, String) {
    finish(start(args, &[]), input.as_ref())
}

#[track_caller]
pub fn output(args: &str, input: impl AsRef<[u8]>) -> String {
    let (out, error) = run(args, input);
    assert_eq!(error, "");
    out
}

#[track_caller]
pub fn refusal(args: &str, input: impl AsRef<[u8]>) -> String {
    run(args, input).1.strip_prefix("error: ").expect("it succeeded").trim_end().into()
}

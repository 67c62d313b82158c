//! `sqlx::migrate!` and `include_dir!` cannot see a new file by themselves.

fn main() {
    println!("cargo:rerun-if-changed=migrations");
    println!("cargo:rerun-if-changed=src/dashboard/files");
}

usual: &usual {count: 2, mount: [1, 0, 2.5e-1]}
<<: *usual
swing: !degrees 45 * 2

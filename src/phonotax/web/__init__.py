"""The local page: a form in, one library call, its document out.

`tasks` declares each view's form out of `fields`. A filled form becomes a `calls.Call`, which
`jobs` runs in another process, or `prompt` at once, and `outcomes` turns into HTML and downloads.
`workspace` keeps uploads and results. `app` has the routes, `pages` the templates' values, `guard`
the refusals, and `server` the socket.
"""

@echo off
rem Called by the .cmd files beside it, with "" or "[dev]". It sets root and python.
rem Everything here writes to standard error, since standard output may be a command's JSON.
for %%f in ("%~dp0..") do set "root=%%~ff"
set "python=%root%\.venv\Scripts\python.exe"
set "recent=import sys; sys.exit(0 if sys.version_info[:2] in [(3, n) for n in range(11, 99)] else 1)"

if not exist "%python%" goto find_python
"%python%" -I -c "%recent%" 2>nul
if "%errorlevel%"=="0" goto install

:find_python
rem The PATH comes first, since "py -3" takes the newest Python and not the one that was chosen.
rem Without Python, "python" may be a stub that offers the Store, so each name is tried out.
set "base=python"
%base% -I -c "%recent%" >nul 2>nul
if "%errorlevel%"=="0" goto make_venv
set "base=py -3"
%base% -I -c "%recent%" >nul 2>nul
if "%errorlevel%"=="0" goto make_venv
echo Boundary Explorer needs Python 3.11 or later, and none is on the PATH.>&2
exit /b 1

:make_venv
echo Making .venv...>&2
%base% -I -m venv --clear "%root%\.venv" >&2
if not "%errorlevel%"=="0" exit /b 1

:install
"%python%" -I "%root%\scripts\install.py" "%~1"
exit /b %errorlevel%

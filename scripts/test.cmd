@echo off
rem Run the tests, installing what they need first. Arguments go to pytest.
setlocal
call "%~dp0setup.cmd" "[dev]"
if not "%errorlevel%"=="0" exit /b 1
cd /d "%root%"
"%python%" -m pytest -n auto %*
exit /b %errorlevel%
